// Walks CPython's own structures, as a sampling profiler does.
//
// Taking the GIL could deadlock, and the functions that return frames allocate or count references, which needs it.
// But a thread's frames stand still while it is in a call, and they keep their code objects alive, which never change.
// So reading them needs no lock, and the few functions that are called here only read.
#include "opencl/python_frames.hpp"

#include "os/libraries.hpp"
#include "os/per_process.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "record/handle_hash.hpp"
#include "record/library_code.hpp"

#include <array>
#include <cstring>
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// Holds the offsets of the members that are read, in a 64-bit build with the GIL.
struct PythonLayout {
    const char* version;
    std::size_t top;                    ///< It is in the thread's state, and leads to the innermost frame.
    std::optional<std::size_t> within;  ///< If it is set, `top` leads to a `_PyCFrame`, which has the frame here.
    std::size_t caller, code, position; ///< These are in a frame.
    std::size_t index_unit;             ///< The position is an index of so many bytes, or a pointer if this is 0.
    std::size_t file;                   ///< It is in a code object. The function's name follows it.
    std::size_t ascii, other_text;      ///< The characters of a string start here.
};

constexpr std::array<PythonLayout, 7> python_layouts{{{"3.8.", 24, {}, 24, 32, 104, 1, 104, 48, 72},
                                                      {"3.9.", 24, {}, 24, 32, 104, 1, 104, 48, 72},
                                                      {"3.10.", 24, {}, 24, 32, 96, 2, 104, 48, 72},
                                                      {"3.11.", 56, 8, 48, 32, 56, 0, 112, 48, 72},
                                                      {"3.12.", 56, 0, 8, 0, 56, 0, 112, 40, 56},
                                                      {"3.13.", 72, {}, 8, 0, 56, 0, 112, 40, 56},
                                                      {"3.14.", 72, {}, 8, 0, 56, 0, 112, 40, 56}}};

using PythonObject = const char*;

template <typename T = PythonObject>
T python_member(PythonObject object, std::size_t offset) {
    T value;
    std::memcpy(static_cast<void*>(&value), object + offset, sizeof(T));
    return value;
}

PythonObject python_type_of(PythonObject object) {
    return python_member(object, 8);
}

/// Returns the `ob_size` of a code object, or the length of a string.
std::size_t python_size_of(PythonObject object) {
    return python_member<std::size_t>(object, 16);
}

bool is_first_thread() {
    thread_local const bool is_first = own_thread_id() == getpid();
    return is_first;
}

void append_code_point(std::string& text, std::uint32_t point) {
    const unsigned more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    text += static_cast<char>((more == 0 ? 0 : 0xFF80U >> more) | point >> (6 * more));
    for (unsigned i = more; i-- > 0;) {
        text += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3FU));
    }
}

class PythonInterpreter {
public:
    PythonInterpreter() {
        const DlerrorGuard guard;
        const char* (*version)() = nullptr;
        PythonObject type_type = nullptr;
        if (!find(version, "Py_GetVersion") || !find(is_initialized_, "Py_IsInitialized") ||
            !find(thread_state_, "PyGILState_GetThisThreadState") || !find(line_at_, "PyCode_Addr2Line") ||
            !find(code_type_, "PyCode_Type") || !find(text_type_, "PyUnicode_Type") ||
            !find(type_type, "PyType_Type") || python_type_of(code_type_) != type_type) {
            return; // The last test fails in a free-threaded build, whose objects have a longer head.
        }
        const std::string_view running = version();
        for (const PythonLayout& known : python_layouts) {
            layout_ = starts_with(running, known.version) ? &known : layout_;
        }
    }

    const void* address() const { return layout_ != nullptr ? reinterpret_cast<const void*>(line_at_) : nullptr; }

    /// Calls `visit` with the code and the position of each frame, the innermost first, until it returns false.
    template <typename Visit>
    void walk(std::size_t most, Visit visit) const {
        const PythonObject state = layout_ != nullptr && is_initialized_() != 0 ? thread_state_() : nullptr;
        PythonObject frame = state != nullptr ? pointer_at(state + layout_->top) : nullptr;
        if (frame != nullptr && layout_->within) {
            frame = pointer_at(frame + *layout_->within);
        }
        std::array<char, 112> copied{};
        for (; frame != nullptr && most-- > 0; frame = python_member(copied.data(), layout_->caller)) {
            if (!copy(frame, copied.data(), layout_->position + 8)) {
                return;
            }
            // From 3.14, the low bits of a reference are a tag.
            const auto code = reinterpret_cast<PythonObject>(
                python_member<std::uintptr_t>(copied.data(), layout_->code) & ~std::uintptr_t{3});
            if (code != nullptr && python_type_of(code) == code_type_ && !visit(code, offset_in(code, copied.data()))) {
                return;
            }
        }
    }

    std::string file_of(PythonObject code) const { return text_of(python_member(code, layout_->file)); }
    std::string name_of(PythonObject code) const { return text_of(python_member(code, layout_->file + 8)); }
    int line_of(PythonObject code, int offset) const { return offset >= 0 ? line_at_(code, offset) : 0; }

private:
    template <typename Pointer>
    static bool find(Pointer& pointer, const char* name) {
        pointer = reinterpret_cast<Pointer>(system_dlsym()(RTLD_DEFAULT, name));
        return pointer != nullptr;
    }

    /// As the main thread ends the interpreter, it frees the states and frames of the others, though not their code.
    /// So those threads read through the kernel, which cannot crash. The interpreter counts as ended before that
    /// begins, so what was read is good if it still runs afterwards.
    bool copy(PythonObject from, void* to, std::size_t size) const {
        if (is_first_thread()) {
            std::memcpy(to, from, size);
            return true;
        }
        const iovec target{to, size};
        const iovec source{const_cast<char*>(from), size};
        return process_vm_readv(getpid(), &target, 1, &source, 1, 0) == static_cast<ssize_t>(size) &&
               is_initialized_() != 0;
    }

    PythonObject pointer_at(PythonObject place) const {
        PythonObject pointer = nullptr;
        return copy(place, static_cast<void*>(&pointer), sizeof(PythonObject)) ? pointer : nullptr;
    }

    /// Returns how many bytes into its code the frame has come, or a negative number if it has not begun.
    int offset_in(PythonObject code, PythonObject frame) const {
        if (layout_->index_unit != 0) {
            return python_member<int>(frame, layout_->position) * static_cast<int>(layout_->index_unit);
        }
        const auto head_size = python_member<std::uintptr_t>(code_type_, 32); // Instructions follow `tp_basicsize`.
        const std::uintptr_t offset = python_member<std::uintptr_t>(frame, layout_->position) -
                                      reinterpret_cast<std::uintptr_t>(code) - head_size;
        return offset < 2 * python_size_of(code) ? static_cast<int>(offset) : -1;
    }

    std::string text_of(PythonObject text) const {
        constexpr unsigned is_compact = 32;
        constexpr unsigned is_ascii = 64;
        const unsigned state = python_type_of(text) == text_type_ ? python_member<std::uint8_t>(text, 32) : 0U;
        if ((state & is_compact) == 0) {
            return {};
        }
        const std::size_t length = std::min<std::size_t>(python_size_of(text), 1024);
        if ((state & is_ascii) != 0) {
            return {text + layout_->ascii, length};
        }
        const std::size_t width = std::min((state >> 2U) & 7U, 4U);
        std::string converted;
        for (std::size_t i = 0; i < length; ++i) {
            std::uint32_t point = 0;
            std::memcpy(&point, text + layout_->other_text + i * width, width);
            append_code_point(converted, point);
        }
        return converted;
    }

    const PythonLayout* layout_ = nullptr;
    int (*is_initialized_)() = nullptr;
    PythonObject (*thread_state_)() = nullptr;
    int (*line_at_)(PythonObject, int) = nullptr;
    PythonObject code_type_ = nullptr;
    PythonObject text_type_ = nullptr;
};

} // namespace

ScriptLine current_python_line() {
    const PythonInterpreter& python = PerProcess<PythonInterpreter>::instance();
    ScriptLine found;
    python.walk(256, [&](PythonObject code, int offset) {
        std::string file = python.file_of(code);
        const bool is_users = !file.empty() && !is_library_script(file);
        if (is_users || found.file.empty()) {
            found = {std::move(file), python.name_of(code),
                     static_cast<std::uint32_t>(std::max(0, python.line_of(code, offset)))};
        }
        return !is_users;
    });
    return found;
}

std::uint64_t python_position() {
    const PythonInterpreter& python = PerProcess<PythonInterpreter>::instance();
    std::uint64_t hash = 0;
    if (python.address() != nullptr && is_first_thread()) {
        python.walk(6, [&](PythonObject code, int offset) {
            hash = hash_combine(hash, reinterpret_cast<std::uintptr_t>(code)) + static_cast<unsigned>(offset);
            return true;
        });
    }
    return hash;
}

const void* python_interpreter() {
    return PerProcess<PythonInterpreter>::instance().address();
}

} // namespace clgauge::detail
