// Builds a repeated source once more, in a program of its own, and takes all later kernels of that source from there.
//
// The program's handles are still real and apart, so their lifetimes are as before. They are only never built.
#include "opencl/included_files.hpp"
#include "opencl/info.hpp"
#include "os/per_process.hpp"
#include "preload/experiments/experiment.hpp"
#include "record/library_code.hpp"

namespace clgauge::detail {
namespace {

/// Returns whether two builds of this may differ, or may each have variables of their own.
bool is_each_build_unique(std::string_view source, std::string_view options) {
    return has_any_part(source, {"__TIME", "__DATE__"}) ||
           has_any_part(options, {"=CL2", "=CL3", "=CLC", "=cl2", "=cl3", "=clc"});
}

thread_local bool is_ending_own_program = false;

class ProgramCache {
public:
    /// `source` is empty for a program that was made in another way.
    void created(cl_program program, cl_context context = nullptr, std::string source = {}) {
        constexpr std::size_t most_bytes = 64 << 20;
        const std::lock_guard guard{mutex_};
        handles_.erase(program);
        if (!source.empty() && (sources_.count(source) != 0 || (source_bytes_ += source.size()) <= most_bytes)) {
            handles_[program] = {context, &*sources_.insert(std::move(source)).first};
        }
    }

    /// Returns false if the program has to be built after all.
    bool serves(cl_program program, std::vector<cl_device_id> devices, const std::string& options) {
        std::unique_lock guard{mutex_};
        const auto found = handles_.find(program);
        if (found == handles_.end()) {
            return false;
        }
        const Handle handle = handles_.extract(found).mapped();
        if (handle.stands_for != nullptr || is_each_build_unique(*handle.source, options)) {
            return false;
        }
        const Key key{handle.context, handle.source, options, std::move(devices),
                      hash_of_included(included_names(*handle.source), options)};
        Built& built = built_[key];
        if (++built.requests == 2) {
            guard.unlock();
            Shared own = build(key);
            guard.lock();
            built_[key].program = std::move(own);
        } else if (built.program != nullptr) {
            count_served_call();
        }
        const Shared& own = built_[key].program;
        if (own != nullptr) {
            handles_[program] = {handle.context, handle.source, own, ++aliases_};
        }
        return own != nullptr;
    }

    /// Frees the context's programs, so that it can end. Some of the program's own handles may still be in use, so each
    /// program stays until the last of those is gone.
    void close(cl_context context) {
        const std::lock_guard guard{mutex_};
        for (auto each = built_.begin(); each != built_.end();) {
            each = std::get<cl_context>(each->first) == context ? built_.erase(each) : ++each;
        }
    }

    /// Call it before the driver's release.
    void releasing(cl_program program) {
        if (built_for(program) != program &&
            info<cl_uint>(real_cl.clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) == 1U) {
            created(program);
        }
    }

    cl_program built_for(cl_program program) {
        const std::lock_guard guard{mutex_};
        const auto found = handles_.find(program);
        return found != handles_.end() && found->second.stands_for != nullptr ? found->second.stands_for.get()
                                                                              : program;
    }

    void kernel_created(cl_kernel kernel, cl_program asked_of) {
        const std::lock_guard guard{mutex_};
        const auto found = handles_.find(asked_of);
        owners_[kernel] = {asked_of, found != handles_.end() ? found->second.alias : 0};
    }

    void kernel_cloned(cl_kernel clone, cl_kernel original) {
        const std::lock_guard guard{mutex_};
        const auto owner = owners_[original];
        owners_[clone] = owner;
    }

    /// Returns the handle that the kernel was asked of, or null if the driver's answer will do. The handle is then kept
    /// for good, since its kernel holds no reference to it.
    cl_program owner_of(cl_kernel kernel) {
        const std::lock_guard guard{mutex_};
        const auto [program, alias] = owners_[kernel];
        const auto found = handles_.find(program);
        const bool is_alive = alias != 0 && found != handles_.end() && found->second.alias == alias;
        return is_alive && real_cl.clRetainProgram(program) == CL_SUCCESS ? program : nullptr;
    }

private:
    using Shared = std::shared_ptr<std::remove_pointer_t<cl_program>>;
    struct Handle {
        cl_context context;
        const std::string* source;
        Shared stands_for = nullptr;
        std::uint64_t alias = 0; ///< It tells this use of the handle from later ones.
    };
    struct Built {
        std::uint64_t requests = 0;
        Shared program;
    };
    using Key = std::tuple<cl_context, const std::string*, std::string, std::vector<cl_device_id>, std::uint64_t>;

    /// Returns null if the build fails, or has variables that kernels of unlike programs must not share.
    static Shared build(const Key& key) {
        const auto& [context, source, options, devices, included] = key;
        const char* text = source->c_str();
        cl_program program = undiverted(real_cl.clCreateProgramWithSource)(context, 1, &text, nullptr, nullptr);
        if (program == nullptr) {
            return nullptr;
        }
        PerProcess<ProgramCache>::instance().created(program);
        // The call is unheard, since it may come under our lock.
        Shared own{program, [](cl_program ended) {
                       is_ending_own_program = true, real_cl.clReleaseProgram(ended), is_ending_own_program = false;
                   }};
        const auto has_variables = [&](cl_device_id device) {
            return info<std::size_t>(real_cl.clGetProgramBuildInfo, program, device,
                                     CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) > 0U;
        };
        if (undiverted(real_cl.clBuildProgram)(program, static_cast<cl_uint>(devices.size()), devices.data(),
                                               options.c_str(), nullptr, nullptr) != CL_SUCCESS ||
            std::any_of(devices.begin(), devices.end(), has_variables)) {
            return nullptr;
        }
        return own;
    }

    std::mutex mutex_;
    std::set<std::string> sources_;
    std::size_t source_bytes_ = 0;
    std::unordered_map<cl_program, Handle> handles_;
    std::map<Key, Built> built_;
    std::uint64_t aliases_ = 0;
    std::unordered_map<cl_kernel, std::pair<cl_program, std::uint64_t>> owners_; ///< Each has its program's `alias`.
};

ProgramCache& cache() {
    return PerProcess<ProgramCache>::instance();
}

cl_program create_cached_program(cl_context context, cl_uint count, const char** parts, const size_t* sizes,
                                 cl_int* error) {
    cl_program program = undiverted(real_cl.clCreateProgramWithSource)(context, count, parts, sizes, error);
    std::string source;
    for (cl_uint i = 0; i < count && program != nullptr; ++i) {
        source.append(parts[i],
                      sizes != nullptr && sizes[i] != 0 ? sizes[i] : std::char_traits<char>::length(parts[i]));
    }
    cache().created(program, context, std::move(source));
    return program;
}

/// The new program may have the handle of one that is gone.
template <typename Entry, typename... Arguments>
cl_program create_uncached_program(Arguments... arguments) {
    cl_program program = undiverted(Entry{})(arguments...);
    cache().created(program);
    return program;
}

template <typename... Arguments>
cl_int compile_uncached_program(cl_program program, Arguments... arguments) {
    cache().created(program);
    return undiverted(real_cl.clCompileProgram)(program, arguments...);
}

cl_int build_cached_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                            void(CL_CALLBACK* callback)(cl_program, void*), void* data) {
    if (callback != nullptr || data != nullptr || (count == 0) != (devices == nullptr)) {
        cache().created(program);
    } else if (cache().serves(program, count != 0 ? std::vector(devices, devices + count) : program_devices(program),
                              options != nullptr ? options : "")) {
        return CL_SUCCESS;
    }
    return undiverted(real_cl.clBuildProgram)(program, count, devices, options, callback, data);
}

template <typename... Arguments>
cl_int cached_build_info(cl_program program, Arguments... arguments) {
    return undiverted(real_cl.clGetProgramBuildInfo)(cache().built_for(program), arguments...);
}

cl_kernel create_cached_kernel(cl_program program, const char* name, cl_int* error) {
    cl_kernel kernel = undiverted(real_cl.clCreateKernel)(cache().built_for(program), name, error);
    cache().kernel_created(kernel, program);
    return kernel;
}

/// The hook always asks for the count if there is room for kernels.
cl_int create_cached_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
    const cl_int status =
        undiverted(real_cl.clCreateKernelsInProgram)(cache().built_for(program), room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < std::min(room, *count); ++i) {
        cache().kernel_created(kernels[i], program);
    }
    return status;
}

cl_kernel clone_cached_kernel(cl_kernel original, cl_int* error) {
    cl_kernel clone = undiverted(real_cl.clCloneKernel)(original, error);
    cache().kernel_cloned(clone, original);
    return clone;
}

cl_int cached_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void* value, size_t* size_out) {
    const cl_int status = undiverted(real_cl.clGetKernelInfo)(kernel, name, room, value, size_out);
    const bool tells_program = status == CL_SUCCESS && name == CL_KERNEL_PROGRAM && value != nullptr;
    if (cl_program owner = tells_program ? cache().owner_of(kernel) : nullptr) {
        *static_cast<cl_program*>(value) = owner;
    }
    return status;
}

cl_int release_cached_program(cl_program program) {
    if (!is_ending_own_program) {
        cache().releasing(program);
    }
    return undiverted(real_cl.clReleaseProgram)(program);
}

cl_int cached_program_info(cl_program program, cl_program_info name, size_t room, void* value, size_t* size_out) {
    return undiverted(real_cl.clGetProgramInfo)(
        name == CL_PROGRAM_REFERENCE_COUNT ? program : cache().built_for(program), name, room, value, size_out);
}

} // namespace

Diversions program_cache_diversions() {
    const SymbolTable& cl = real_cl;
    return with_end_of_contexts(
        {{cl.clCreateProgramWithSource, create_cached_program},
         {cl.clCreateProgramWithBinary, create_uncached_program<decltype(cl.clCreateProgramWithBinary)>},
         {cl.clCreateProgramWithIL, create_uncached_program<decltype(cl.clCreateProgramWithIL)>},
         {cl.clCreateProgramWithBuiltInKernels,
          create_uncached_program<decltype(cl.clCreateProgramWithBuiltInKernels)>},
         {cl.clLinkProgram, create_uncached_program<decltype(cl.clLinkProgram)>},
         {cl.clCompileProgram, compile_uncached_program},
         {cl.clBuildProgram, build_cached_program},
         {cl.clReleaseProgram, release_cached_program},
         {cl.clGetProgramInfo, cached_program_info},
         {cl.clGetProgramBuildInfo, cached_build_info},
         {cl.clCreateKernel, create_cached_kernel},
         {cl.clCreateKernelsInProgram, create_cached_kernels},
         {cl.clCloneKernel, clone_cached_kernel},
         {cl.clGetKernelInfo, cached_kernel_info}},
        [](cl_context context) { cache().close(context); });
}

} // namespace clgauge::detail
