// Follows programs from their source to their kernels, so that each kernel has a hash of its code.
#include "opencl/kernel_catalog.hpp"

#include "opencl/included_files.hpp"
#include "opencl/info.hpp"
#include "opencl/kernel_resources.hpp"
#include "os/stable_hash.hpp"

#include <utility>

namespace clgauge::detail {
namespace {

// Releases are not followed, so a driver that never reuses a handle would grow the cache without end.
constexpr std::size_t cached_kernels = 1 << 14;
constexpr std::size_t remembered_binaries = 1 << 14;

} // namespace

void KernelCatalog::build_ended(const BuildCall& call) {
    const std::lock_guard guard{mutex_};
    builds_.failed += call.has_failed ? 1 : 0;
    builds_.ns += call.time.end - call.time.start;
}

Builds KernelCatalog::take_builds() {
    const std::lock_guard guard{mutex_};
    return std::exchange(builds_, {});
}

std::uint64_t KernelCatalog::program_created(cl_program program, ProgramOrigin origin, ledger::Interval creation,
                                             std::string_view content, std::vector<std::string> includes) {
    const std::uint64_t hash = StableHash{}.add(content).value();
    const std::lock_guard guard{mutex_};
    const auto source = content_of_binary_.find(hash);
    Program& created =
        programs_[program] = {source != content_of_binary_.end() ? source->second : hash, {}, 0, std::move(includes)};
    created.origin = origin;
    created.code = hash;
    created.first_binary = origin == ProgramOrigin::binary ? hash : 0;
    created.creation = creation;
    return hash;
}

std::string KernelCatalog::program_built(cl_program program, const char* options,
                                         const std::vector<cl_program>& headers) {
    const std::string given = options != nullptr ? options : "";
    std::unique_lock guard{mutex_};
    std::vector<std::string> includes = programs_[program].includes;
    std::uint64_t programs_hash = 0;
    std::vector<std::uint64_t> parts;
    for (cl_program header : headers) {
        const Program& known = programs_[header];
        programs_hash = hash_combine(programs_hash, known.content);
        parts.push_back(program_id({known.hash(), known.options}));
        includes.insert(includes.end(), known.includes.begin(), known.includes.end());
    }
    guard.unlock(); // Reading files may be slow, and launches take this lock.
    const std::uint64_t files_hash = hash_of_included(includes, given);
    guard.lock();
    programs_[program].header_hash = programs_hash + files_hash;
    programs_[program].parts = std::move(parts);
    return std::exchange(programs_[program].options, given);
}

KnownProgram KernelCatalog::program_linked(cl_program program, const std::vector<cl_program>& parts,
                                           const char* options) {
    const std::lock_guard guard{mutex_};
    Program linked{0, options != nullptr ? options : ""};
    linked.origin = ProgramOrigin::linked;
    for (cl_program part : parts) {
        const Program& known = programs_[part];
        linked.content = hash_combine(linked.content, known.hash());
        linked.options += " " + known.options;
        linked.parts.push_back(program_id({known.hash(), known.options}));
    }
    if (program != nullptr) {
        programs_[program] = linked;
    }
    return linked.known();
}

KnownProgram KernelCatalog::take_known(cl_program program) {
    const std::lock_guard guard{mutex_};
    KnownProgram known = programs_[program].known();
    programs_[program].creation = {};
    return known;
}

void KernelCatalog::binary_read(cl_program program, std::string_view binary) {
    const std::uint64_t hash = StableHash{}.add(binary).value();
    const std::lock_guard guard{mutex_};
    if (content_of_binary_.size() >= remembered_binaries) {
        content_of_binary_.clear();
    }
    Program& read = programs_[program];
    content_of_binary_[hash] = read.hash();
    read.binary = hash;
    read.first_binary = read.first_binary != 0 ? read.first_binary : hash;
}

void KernelCatalog::kernel_created(cl_kernel kernel) {
    const std::lock_guard guard{mutex_};
    kernels_.erase(kernel);
    epochs_[slot_of<epoch_bits>(kernel)].fetch_add(1, std::memory_order_release);
}

const KernelIdentity& KernelCatalog::identify(cl_kernel kernel, cl_device_id device) {
    {
        const std::lock_guard guard{mutex_};
        if (const auto known = kernels_.find(kernel); known != kernels_.end() && known->second.count(device) != 0) {
            return *known->second[device];
        }
    }
    KernelIdentity identity{kernel != nullptr ? "[command buffer]" : "[native kernel]", {}, 0};
    cl_program program = nullptr;
    if (kernel != nullptr && kernel != command_buffer()) {
        const std::string name = text_info(real_cl.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
        identity.name = name.empty() ? "[unnamed kernel]" : name;
        program = info<cl_program>(real_cl.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM).value_or(nullptr);
        identity.resources = packed(device != nullptr ? resources_of(kernel, device) : KernelResources{});
    }
    const std::lock_guard guard{mutex_};
    if (const auto known = programs_.find(program); known != programs_.end()) {
        identity.options = known->second.options;
        identity.program = known->second.hash();
        identity.binary = known->second.binary;
    }
    if (kernels_.size() >= cached_kernels) {
        kernels_.clear();
    }
    return *(kernels_[kernel][device] = &*identities_.insert(std::move(identity)).first);
}

} // namespace clgauge::detail
