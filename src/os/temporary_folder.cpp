// Makes the folder in TMPDIR if that is suitable, and otherwise in /tmp or /dev/shm.
#include "os/temporary_folder.hpp"

#include "os/descriptor.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <clgauge/error.hpp>

namespace clgauge::detail {

TemporaryFolder::TemporaryFolder() {
    const std::string preferred = environment_variable("TMPDIR").value_or("");
    const bool fits =
        starts_with(preferred, "/") && preferred.size() < 80 && preferred.find_first_of(" :%") == std::string::npos;
    for (const std::string& parent : {fits ? preferred : "/tmp", std::string{"/tmp"}, std::string{"/dev/shm"}}) {
        if (path_ = parent + "/clgauge-XXXXXX"; mkdtemp(path_.data()) != nullptr) {
            return;
        }
    }
    throw Error{"cannot make a temporary folder: " + last_os_error() + ". Set TMPDIR to one that can be written."};
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace clgauge::detail
