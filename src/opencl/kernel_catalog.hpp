// Knows which kernel a handle stands for, however often handles are reused.
#pragma once

#include "opencl/api.hpp"
#include "opencl/build_recorder.hpp"
#include "record/handle_hash.hpp"
#include "record/kernel_identity.hpp"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace clgauge::detail {

struct Builds {
    std::uint64_t failed = 0;
    std::uint64_t ns = 0;
};

class KernelCatalog {
public:
    /// Counts a build, a compilation or a link that has ended.
    void build_ended(const BuildCall& call);
    /// Returns the totals of the builds since the last call.
    Builds take_builds();

    /// Returns the hash of `content`.
    std::uint64_t program_created(cl_program program, ProgramOrigin origin, ledger::Interval creation,
                                  std::string_view content, std::vector<std::string> includes = {});
    /// Returns the program's earlier options. `headers` are the header programs given to clCompileProgram.
    std::string program_built(cl_program program, const char* options, const std::vector<cl_program>& headers = {});
    /// The program is null if the link has failed without one.
    KnownProgram program_linked(cl_program program, const std::vector<cl_program>& parts, const char* options);
    /// Only the first call for a program gives the time of its creation.
    KnownProgram take_known(cl_program program);

    /// Notes a program's binary, so that a program which is later made from it counts as the same one.
    void binary_read(cl_program program, std::string_view binary);

    void kernel_created(cl_kernel kernel);

    /// Returns a number that changes whenever the handle may have come to mean another kernel.
    std::uint32_t epoch_of(cl_kernel kernel) const {
        return epochs_[slot_of<epoch_bits>(kernel)].load(std::memory_order_acquire);
    }

    /// Returns the handle that stands for the commands of any command buffer.
    static cl_kernel command_buffer() {
        static char stand_in = 0;
        return reinterpret_cast<cl_kernel>(&stand_in);
    }

    /// It may call the driver. The identity is never freed. A null handle stands for a native kernel.
    /// Without a device, the identity has no resources.
    const KernelIdentity& identify(cl_kernel kernel, cl_device_id device = nullptr);

private:
    struct Program {
        std::uint64_t content = 0;
        std::string options;
        std::uint64_t binary = 0;
        std::vector<std::string> includes = {};
        std::uint64_t header_hash = 0; ///< It covers the included files as they were at the last build.
        ProgramOrigin origin = ProgramOrigin::unknown;
        std::uint64_t code = 0; ///< These four are as in `KnownProgram`.
        std::uint64_t first_binary = 0;
        std::vector<std::uint64_t> parts = {};
        ledger::Interval creation{};

        std::uint64_t hash() const { return content + header_hash; }
        KnownProgram known() const { return {{hash(), options}, origin, code, first_binary, parts, creation}; }
    };

    static constexpr unsigned epoch_bits = 10;

    std::array<std::atomic<std::uint32_t>, 1U << epoch_bits> epochs_{};
    std::mutex mutex_;
    Builds builds_;
    std::unordered_map<cl_program, Program> programs_;
    std::unordered_map<std::uint64_t, std::uint64_t> content_of_binary_;
    std::unordered_map<cl_kernel, std::map<cl_device_id, const KernelIdentity*>> kernels_;
    std::set<KernelIdentity> identities_;
};

} // namespace clgauge::detail
