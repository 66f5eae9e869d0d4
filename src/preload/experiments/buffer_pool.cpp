// Keeps the buffers and images that the program releases, and hands them out again where it cannot tell.
//
// With one in-order queue an object is handed out again at once, and with several only once each queue has been seen to
// finish. An object that has a sub-buffer, an image over it, a destructor callback, a mapping or the host's memory is
// never kept.
#include "os/per_process.hpp"
#include "preload/experiments/experiment.hpp"
#include "preload/experiments/queue_progress.hpp"

#include <deque>

namespace clgauge::detail {
namespace {

/// Objects of one kind answer every query alike. The numbers are a buffer's size, or an image's format and extent.
using ObjectKind = std::tuple<cl_context, cl_mem_flags, std::array<std::size_t, 7>>;

/// Returns an eighth of the memory of the smallest device that has a queue.
std::uint64_t affordable_memory() {
    std::optional<std::uint64_t> least;
    Recorder::instance().queues.for_each_lane([&](Lane& lane) {
        if (cl_command_queue queue = lane.queue()) {
            const auto device = info<cl_device_id>(real_cl.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
            const auto size = device ? info<cl_ulong>(real_cl.clGetDeviceInfo, *device, CL_DEVICE_GLOBAL_MEM_SIZE) : 0;
            least = std::min<std::uint64_t>(least.value_or(UINT64_MAX), size.value_or(0));
        }
    });
    return least.value_or(0) / 8;
}

/// An object in the pool has no callback and no view, so the driver runs none of the program's code when it is freed.
class BufferPool {
public:
    /// Returns null if no object of that kind can be used again yet. `content` is null, or `bytes` to begin with.
    cl_mem take(const ObjectKind& kind, const void* content) {
        std::unique_lock guard{mutex_};
        const auto found = spares_.find(kind);
        if (found == spares_.end()) {
            return nullptr;
        }
        std::deque<Spare>& spares = found->second;
        cl_command_queue queue = queues_.only_queue();
        // A write that blocks would never return from behind a user event which this thread is yet to set.
        if (content != nullptr ? queue == nullptr || Recorder::instance().open_user_events != 0
                               : queue == nullptr && !queues_.has_all_ended_by(spares.front().since)) {
            return nullptr;
        }
        const Spare spare = queue != nullptr ? spares.back() : spares.front();
        queue != nullptr ? spares.pop_back() : spares.pop_front();
        if (spares.empty()) {
            spares_.erase(found);
        }
        spare_bytes_ -= spare.bytes;
        guard.unlock();
        if (content != nullptr && real_cl.clEnqueueWriteBuffer(queue, spare.object, CL_TRUE, 0, spare.bytes, content, 0,
                                                               nullptr, nullptr) != CL_SUCCESS) {
            undiverted(real_cl.clReleaseMemObject)(spare.object);
            return nullptr;
        }
        add(spare.object, kind, spare.bytes, true);
        count_served_call();
        return spare.object;
    }

    void add(cl_mem object, const ObjectKind& kind, std::uint64_t bytes, bool is_reusable) {
        const std::lock_guard guard{mutex_};
        used_[object] = {kind, bytes, 1, is_reusable};
        used_bytes_ += bytes;
        peak_ = std::max(peak_, used_bytes_);
        if (affordable_ == 0 && spare_bytes_ != 0) {
            affordable_ = affordable_memory();
        }
        // Drivers allocate late, so a failure could not be made good. A program that is short of memory gets no more
        // than it has needed by itself.
        constexpr std::uint64_t allowance = 64 << 20;
        const std::uint64_t limit = std::max(peak_, std::min(4 * peak_ + allowance, affordable_));
        while (!spares_.empty() && (used_bytes_ + spare_bytes_ > limit || spares_.size() > most_kinds)) {
            free_spares(std::min_element(spares_.begin(), spares_.end(), [](const auto& a, const auto& b) {
                return a.second.back().since < b.second.back().since;
            }));
        }
    }

    void retained(cl_mem object) {
        change(object, [](InUse& use) { ++use.references; });
    }
    void exempt(cl_mem object) {
        change(object, [](InUse& use) { use.is_reusable = false; });
    }

    /// Returns whether the pool has taken over the reference.
    bool keep(cl_mem object) {
        const std::lock_guard guard{mutex_};
        const auto found = used_.find(object);
        if (found == used_.end() || --found->second.references != 0) {
            return false;
        }
        const InUse use = used_.extract(found).mapped();
        used_bytes_ -= use.bytes;
        if (!use.is_reusable || info<cl_uint>(real_cl.clGetMemObjectInfo, object, CL_MEM_MAP_COUNT) != 0U) {
            return false;
        }
        spares_[use.kind].push_back({object, use.bytes, queues_.now()});
        spare_bytes_ += use.bytes;
        return true;
    }

    /// Frees the spares of that context, or with null all of them. Returns whether there were any.
    bool clear(cl_context context) {
        const std::lock_guard guard{mutex_};
        const std::size_t before = spares_.size();
        for (auto each = spares_.begin(); each != spares_.end();) {
            each = context == nullptr || std::get<cl_context>(each->first) == context ? free_spares(each) : ++each;
        }
        for (auto& [object, use] : used_) {
            use.is_reusable = use.is_reusable && std::get<cl_context>(use.kind) != context;
        }
        return spares_.size() != before;
    }

    template <typename Use>
    auto with_queues(Use use) {
        const std::lock_guard guard{mutex_};
        return use(queues_);
    }

private:
    static constexpr std::size_t most_kinds = 1024;

    struct InUse {
        ObjectKind kind;
        std::uint64_t bytes;
        std::uint64_t references;
        bool is_reusable;
    };
    struct Spare {
        cl_mem object;
        std::uint64_t bytes;
        std::uint64_t since;
    };
    using Spares = std::map<ObjectKind, std::deque<Spare>>; ///< No list is empty.

    template <typename Change>
    void change(cl_mem object, Change apply) {
        const std::lock_guard guard{mutex_};
        if (const auto found = used_.find(object); found != used_.end()) {
            apply(found->second);
        }
    }

    Spares::iterator free_spares(Spares::iterator kind) {
        for (const Spare& spare : kind->second) {
            spare_bytes_ -= spare.bytes;
            undiverted(real_cl.clReleaseMemObject)(spare.object);
        }
        return spares_.erase(kind);
    }

    std::mutex mutex_;
    QueueProgress queues_;
    std::unordered_map<cl_mem, InUse> used_;
    Spares spares_;
    std::uint64_t used_bytes_ = 0;
    std::uint64_t spare_bytes_ = 0;
    std::uint64_t peak_ = 0;
    std::uint64_t affordable_ = 0;
};

BufferPool& pool() {
    return PerProcess<BufferPool>::instance();
}

/// `content` must be null unless the kind `is_reusable`.
template <typename Create>
cl_mem pooled(const ObjectKind& kind, bool is_reusable, const void* content, cl_int* error, Create create) {
    if (cl_mem spare = is_reusable ? pool().take(kind, content) : nullptr) {
        if (error != nullptr) {
            *error = CL_SUCCESS;
        }
        return spare;
    }
    cl_mem object = create();
    object = object == nullptr && pool().clear(nullptr) ? create() : object;
    if (object != nullptr) {
        pool().add(object, kind, info<std::size_t>(real_cl.clGetMemObjectInfo, object, CL_MEM_SIZE).value_or(0),
                   is_reusable);
    }
    return object;
}

constexpr cl_mem_flags plain_flags =
    CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR | CL_MEM_HOST_WRITE_ONLY;

bool begins_undefined(cl_mem_flags flags, const void* data) {
    return data == nullptr && (flags & ~(plain_flags | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

cl_mem create_pooled_buffer(cl_context context, cl_mem_flags flags, size_t size, void* data, cl_int* error) {
    const bool can_be_refilled = data != nullptr && (flags & ~plain_flags) == CL_MEM_COPY_HOST_PTR;
    return pooled({context, flags, {size}}, can_be_refilled || begins_undefined(flags, data),
                  can_be_refilled ? data : nullptr, error,
                  [&] { return undiverted(real_cl.clCreateBuffer)(context, flags, size, data, error); });
}

cl_mem create_pooled_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc* shape, void* data, cl_int* error) {
    const auto create = [&] { return undiverted(real_cl.clCreateImage)(context, flags, format, shape, data, error); };
    if (format == nullptr || shape == nullptr) {
        return create();
    }
    if (shape->buffer != nullptr) {
        pool().exempt(shape->buffer);
        return create();
    }
    const bool is_plain =
        (shape->image_row_pitch | shape->image_slice_pitch | shape->num_mip_levels | shape->num_samples) == 0;
    return pooled({context,
                   flags,
                   {shape->image_width, shape->image_height, shape->image_depth, shape->image_array_size,
                    shape->image_type, format->image_channel_order, format->image_channel_data_type}},
                  is_plain && begins_undefined(flags, data), nullptr, error, create);
}

cl_mem create_pooled_2d_image(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                              size_t height, size_t row, void* data, cl_int* error) {
    const auto create = [&] {
        return undiverted(real_cl.clCreateImage2D)(context, flags, format, width, height, row, data, error);
    };
    return format == nullptr ? create()
                             : pooled({context,
                                       flags,
                                       {width, height, 0, 0, CL_MEM_OBJECT_IMAGE2D, format->image_channel_order,
                                        format->image_channel_data_type}},
                                      row == 0 && begins_undefined(flags, data), nullptr, error, create);
}

cl_mem create_image_with_properties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                    const cl_image_format* format, const cl_image_desc* shape, void* data,
                                    cl_int* error) {
    pool().exempt(shape != nullptr ? shape->buffer : nullptr);
    return undiverted(real_cl.clCreateImageWithProperties)(context, properties, flags, format, shape, data, error);
}

/// Stands in for a function after which its object must really be freed: a view outlives it, or a callback tells.
template <typename Entry, typename Result, typename... Arguments>
Result exempting(cl_mem object, Arguments... arguments) {
    pool().exempt(object);
    return undiverted(Entry{})(object, arguments...);
}

cl_int retain_pooled(cl_mem object) {
    pool().retained(object);
    return undiverted(real_cl.clRetainMemObject)(object);
}

cl_int release_pooled(cl_mem object) {
    return pool().keep(object) ? CL_SUCCESS : undiverted(real_cl.clReleaseMemObject)(object);
}

template <typename Wait>
cl_int draining(cl_command_queue queue, bool drains, Wait wait) {
    const std::uint64_t asked = pool().with_queues([](QueueProgress& queues) { return queues.now(); });
    const cl_int status = wait();
    if (drains && status == CL_SUCCESS) {
        pool().with_queues([&](QueueProgress& queues) { queues.drained(queue, asked); });
    }
    return status;
}

cl_int finish_for_pool(cl_command_queue queue) {
    return draining(queue, true, [&] { return undiverted(real_cl.clFinish)(queue); });
}

template <typename Entry, typename... Arguments>
cl_int read_for_pool(cl_command_queue queue, cl_mem object, cl_bool blocks, Arguments... arguments) {
    const Lane* const lane = Recorder::instance().queues.find(queue);
    return draining(queue, blocks != CL_FALSE && lane != nullptr && lane->is_in_order(),
                    [&] { return undiverted(Entry{})(queue, object, blocks, arguments...); });
}

cl_int release_queue_for_pool(cl_command_queue queue) {
    pool().with_queues([](QueueProgress& queues) { queues.queue_released(); });
    return undiverted(real_cl.clReleaseCommandQueue)(queue);
}

} // namespace

Diversions buffer_pool_diversions() {
    const SymbolTable& cl = real_cl;
    return with_end_of_contexts(
        {{cl.clCreateBuffer, create_pooled_buffer},
         {cl.clCreateImage, create_pooled_image},
         {cl.clCreateImage2D, create_pooled_2d_image},
         {cl.clCreateImageWithProperties, create_image_with_properties},
         {cl.clCreateSubBuffer, exempting<decltype(cl.clCreateSubBuffer)>},
         {cl.clSetMemObjectDestructorCallback, exempting<decltype(cl.clSetMemObjectDestructorCallback)>},
         {cl.clRetainMemObject, retain_pooled},
         {cl.clReleaseMemObject, release_pooled},
         {cl.clFinish, finish_for_pool},
         {cl.clEnqueueReadBuffer, read_for_pool<decltype(cl.clEnqueueReadBuffer)>},
         {cl.clEnqueueReadImage, read_for_pool<decltype(cl.clEnqueueReadImage)>},
         {cl.clReleaseCommandQueue, release_queue_for_pool}},
        [](cl_context context) { pool().clear(context); });
}

} // namespace clgauge::detail
