// Our symbols capture the imports of OpenCL functions. This gives back those that are meant for another library, and
// takes those that RTLD_DEEPBIND has kept from us. A copy that was opened late has to take them all.
#pragma once

namespace clgauge::detail {

/// Looks at what has been loaded or learned since the last call.
void rebind_imports();

/// Does the same, unless the process has not yet used OpenCL.
void rebind_imports_if_in_use();

} // namespace clgauge::detail
