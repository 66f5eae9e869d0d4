// Our symbols capture every import of an OpenCL function. This gives back those that are meant for another library.
#pragma once

namespace clgauge::detail {

/// Looks at what has been loaded or learned since the last call. With one OpenCL library it changes nothing.
void rebind_imports();

/// Does the same, unless the process has not yet used OpenCL.
void rebind_imports_if_in_use();

} // namespace clgauge::detail
