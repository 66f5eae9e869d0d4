// Unwinds the calling thread, and keeps one copy of each stack and module for the life of the process.
#include "opencl/stacks.hpp"

#include "opencl/python_frames.hpp"
#include "opencl/recorder.hpp"
#include "os/file_version.hpp"
#include "os/loaded_objects.hpp"
#include "os/per_process.hpp"
#include "os/strings.hpp"

#include <cerrno>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unwind.h>

namespace clgauge::detail {
namespace {

struct ReturnAddresses {
    std::array<std::uintptr_t, Stack::most_frames> addresses{};
    std::size_t count = 0;
    const LoadedObject* last = nullptr; ///< Unwinding ends in this object.
};

/// glibc's `backtrace` would load libgcc_s at its first call. This unwinder is linked in, and loads nothing.
void unwind_into(ReturnAddresses& found) {
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* data) {
            auto& so_far = *static_cast<ReturnAddresses*>(data);
            const std::uintptr_t address = _Unwind_GetIP(context);
            if (address == 0 || so_far.count == so_far.addresses.size() ||
                (so_far.last != nullptr && so_far.last->holds(reinterpret_cast<const void*>(address)))) {
                return _URC_END_OF_STACK;
            }
            so_far.addresses[so_far.count++] = address - 1; // The return address may belong to the next line.
            return _URC_NO_REASON;
        },
        &found);
}

ModuleFile module_file_of(const LoadedObject& object, const void* address) {
    ModuleFile file{object.path, object.build_id()};
    // The kernel knows the full path, and whether the file there is still the one that was loaded.
    if (!starts_with(file.path, "/") || file.identity.empty()) {
        constexpr std::string_view gone = " (deleted)";
        file.path = file_mapped_at(address);
        if (ends_with(file.path, gone)) {
            file.path.resize(file.path.size() - gone.size());
        } else if (file.identity.empty()) {
            file.identity = file_stamp(file.path);
        }
    }
    return file;
}

class StackCatalog {
public:
    const Stack* current() {
        ScriptLine script = current_python_line();
        ReturnAddresses found;
        found.last = !script.file.empty() && interpreter_ ? &*interpreter_ : nullptr;
        unwind_into(found);
        const std::hash<std::string> hash_of;
        std::uint64_t hash = hash_combine(hash_of(script.file) + script.line, hash_of(script.function) * golden_ratio);
        for (std::size_t i = 0; i < found.count; ++i) {
            hash = hash_combine(hash + (hash >> 32U), found.addresses[i]);
        }
        const std::uint64_t unloads = unload_count();
        std::unique_lock guard{mutex_};
        if (unloads > unloads_) { // Another library may now lie where one did.
            unloads_ = unloads;
            loaded_.clear();
            by_hash_.clear();
        }
        if (const auto known = by_hash_.find(hash); known != by_hash_.end()) {
            return known->second;
        }
        if (stacks_.size() >= most_stacks) {
            return nullptr;
        }
        Stack stack{{}, std::move(script)};
        for (std::size_t i = 0; i < found.count; ++i) {
            if (const StackFrame frame = frame_at(found.addresses[i], guard); frame.module != nullptr) {
                stack.frames.push_back(frame);
            }
        }
        const Stack*& kept = by_hash_[hash];
        return kept = kept != nullptr ? kept : &stacks_.emplace_back(std::move(stack));
    }

private:
    static constexpr std::size_t most_stacks = 8192;

    /// It lets go of the lock while it asks the dynamic linker, which has locks of its own.
    StackFrame frame_at(std::uintptr_t address, std::unique_lock<std::mutex>& guard) {
        if (const auto known = loaded_.upper_bound(address); known != loaded_.end() && known->second.start <= address) {
            return {known->second.file, address - known->second.bias};
        }
        guard.unlock();
        const auto* const pointer = reinterpret_cast<const void*>(address);
        const std::optional<LoadedObject> object = object_holding(pointer);
        const ModuleFile file = object ? module_file_of(*object, pointer) : ModuleFile{};
        guard.lock();
        if (!object || file.path.empty()) {
            return {};
        }
        const auto [start, end] = object->extent();
        const ModuleFile* const kept = &*files_.insert(file).first;
        loaded_[end] = {start, object->bias, kept};
        return {kept, address - object->bias};
    }

    struct Loaded {
        std::uintptr_t start;
        std::uintptr_t bias;
        const ModuleFile* file;
    };

    const std::optional<LoadedObject> interpreter_ = object_holding(python_interpreter());
    std::mutex mutex_;
    std::uint64_t unloads_ = 0;
    std::map<std::uintptr_t, Loaded> loaded_; ///< The key is the address at which the object ends.
    std::set<ModuleFile> files_;
    std::deque<Stack> stacks_;
    std::unordered_map<std::uint64_t, const Stack*> by_hash_;
};

} // namespace

const Stack* current_stack() {
    const UnseenBySanitizer unseen;
    const int error = errno;
    const Stack* const stack = PerProcess<StackCatalog>::instance().current();
    errno = error;
    return stack;
}

StackId intern_current_stack() {
    Recorder& recorder = Recorder::instance();
    return recorder.takes_stacks() ? recorder.add_stack(current_stack()) : StackId::none;
}

} // namespace clgauge::detail
