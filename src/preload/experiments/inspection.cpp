// Hashes what the program reads and writes, and marks the uploads whose bytes the device had already.
//
// Kernels, maps and copies are not followed. Instead the device's bytes are read back before an upload is marked.
#include "opencl/info.hpp"
#include "opencl/numbered_call.hpp"
#include "os/per_process.hpp"
#include "os/xxhash.hpp"
#include "preload/experiments/experiment.hpp"
#include "preload/experiments/transfer_range.hpp"

namespace clgauge::detail {
namespace {

cl_context context_of_queue(cl_command_queue queue) {
    return info<cl_context>(real_cl.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT).value_or(nullptr);
}

/// Hashes what the device holds once all the queues of its context have finished.
std::optional<std::uint64_t> settled_hash(cl_context context, const DeviceRange& range, std::size_t bytes) {
    std::vector<cl_command_queue> queues;
    Recorder::instance().queues.for_each_lane([&](Lane& lane) {
        if (cl_command_queue queue = lane.retain_queue()) {
            context_of_queue(queue) == context ? queues.push_back(queue) : void(real_cl.clReleaseCommandQueue(queue));
        }
    });
    std::for_each(queues.begin(), queues.end(), [](cl_command_queue queue) { real_cl.clFinish(queue); });
    const auto hash = queues.empty() ? std::nullopt : range.hash(queues.front(), bytes, 0, nullptr);
    std::for_each(queues.begin(), queues.end(), [](cl_command_queue queue) { real_cl.clReleaseCommandQueue(queue); });
    return hash;
}

struct InspectedTransfer {
    cl_command_queue queue;
    bool blocks;
    DeviceRange device;
    HostRange host;
    cl_uint waits;
    const cl_event* wait_list;

    cl_context context() const { return context_of_queue(queue); }
    bool finds(std::uint64_t hash, const DeviceRange& range) const {
        return range.hash(queue, host.bytes(), waits, wait_list) == hash;
    }
};

thread_local bool is_inspecting = false; ///< Our own reads come through the diversions too.

/// It holds no lock while the driver waits.
class Inspector {
public:
    /// Waiting is safe only while no user event is open, since the thread that would set it may be this one.
    bool may_inspect() const {
        const Recorder& recorder = Recorder::instance();
        return !is_inspecting && !has_unsettled_read_ && recorder.open_user_events == 0 &&
               spent_ns_ < recorder.settings.inspection_limit && Xxh3::is_available();
    }

    /// The host's memory may now change at any moment, so no hash of it can be trusted.
    void read_passed(bool blocks) { has_unsettled_read_ = has_unsettled_read_ || (!blocks && !is_inspecting); }

    void read_enqueued(const InspectedTransfer& read) {
        if (!read.blocks) {
            real_cl.clFinish(read.queue);
        }
        const Stopwatch stopwatch{*this};
        const std::uint64_t hash = read.host.hash();
        const Download download{read.device, read.host.data, read.host.bytes(), read.context(), call_notes.stack};
        const std::lock_guard guard{mutex_};
        make_room();
        downloads_[hash] = download;
        places_.try_emplace(read.device);
    }

    template <typename Enqueue>
    cl_int write(const InspectedTransfer& write, Enqueue enqueue) {
        // Only the driver can tell whether a new range is valid, so that is hashed after the call.
        const bool is_known = write.host.data != nullptr && knows(write.device);
        std::optional<std::uint64_t> hash = is_known ? std::optional{judge(write)} : std::nullopt;
        const cl_int status = enqueue();
        if (status != CL_SUCCESS) {
            call_notes.marks = 0;
            return status;
        }
        hash = hash ? hash : judge(write);
        const std::lock_guard guard{mutex_};
        make_room();
        places_[write.device] = hash;
        uploads_.insert(*hash);
        return status;
    }

    /// Marks a buffer that begins with the bytes of one which was freed without ever having changed.
    void created(cl_mem buffer, cl_context context, const HostRange& content) {
        const Stopwatch stopwatch{*this};
        const Content held{context, content.hash(), content.bytes()};
        const std::lock_guard guard{mutex_};
        make_room();
        first_contents_[buffer] = held;
        call_notes.marks |= call_mark::was_inspected;
        call_notes.marks |= freed_contents_.erase(held) != 0 ? call_mark::is_held_already : std::uint8_t{0};
    }

    void retained(cl_mem object) {
        const std::lock_guard guard{mutex_};
        ++further_references_[object];
    }

    /// After the last release the handle may come to mean another object, so its bytes are checked before that.
    void releasing(cl_mem object) {
        std::unique_lock guard{mutex_};
        if (const auto found = further_references_.find(object); found != further_references_.end()) {
            if (--found->second == 0) {
                further_references_.erase(found);
            }
            return;
        }
        const auto first_content = first_contents_.extract(object);
        auto downloads = take_downloads_of(object);
        guard.unlock();
        if (!may_inspect()) {
            return;
        }
        const Stopwatch stopwatch{*this};
        for (auto& [hash, download] : downloads) {
            if (settled_hash(download.context, download.range, download.bytes) == hash) {
                download.is_there = false;
                const std::lock_guard again{mutex_};
                downloads_[hash] = download;
            }
        }
        if (first_content) {
            const auto [context, hash, bytes] = first_content.mapped();
            if (settled_hash(context, {object, DeviceRange::Form::buffer, {}, {bytes}}, bytes) == hash) {
                const std::lock_guard again{mutex_};
                freed_contents_.insert(first_content.mapped());
            }
        }
    }

private:
    struct Download {
        DeviceRange range;
        const void* data;
        std::size_t bytes;
        cl_context context;
        StackId stack;
        bool is_there = true; ///< If not, its object held these bytes when it was freed.
    };
    using Content = std::tuple<cl_context, std::uint64_t, std::size_t>; ///< The numbers are its hash and its size.

    std::map<std::uint64_t, Download> take_downloads_of(cl_mem object) {
        std::map<std::uint64_t, Download> taken;
        const auto first = places_.lower_bound({object});
        const auto last =
            std::find_if(first, places_.end(), [&](const auto& each) { return each.first.object != object; });
        for (auto each = downloads_.begin(); first != last && each != downloads_.end();) {
            if (const auto current = each++; current->second.is_there && current->second.range.object == object) {
                taken.insert(downloads_.extract(current));
            }
        }
        places_.erase(first, last);
        return taken;
    }

    /// Counts the time that it lives against the limit.
    struct Stopwatch {
        explicit Stopwatch(Inspector& inspector) : owner(inspector) { is_inspecting = true; }
        ~Stopwatch() { is_inspecting = false, owner.spent_ns_ += steady_ns() - start; }

        Inspector& owner;
        std::uint64_t start = steady_ns();
    };

    bool knows(const DeviceRange& range) {
        const std::lock_guard guard{mutex_};
        return places_.count(range) != 0;
    }

    void make_room() {
        if (places_.size() > 1 << 16 || uploads_.size() > 1 << 16 || downloads_.size() > 1 << 12) {
            places_.clear();
            uploads_.clear();
            downloads_.clear();
        }
        if (freed_contents_.size() > 1 << 16) {
            freed_contents_.clear();
        }
    }

    /// Marks the call, and returns the hash of its bytes.
    std::uint64_t judge(const InspectedTransfer& write) {
        const Stopwatch stopwatch{*this};
        const std::uint64_t hash = write.host.hash();
        cl_context context = write.context();
        std::unique_lock guard{mutex_};
        const auto place = places_.find(write.device);
        const bool was_written_here = place != places_.end() && place->second == hash;
        const auto read = downloads_.extract(hash);
        // Bytes that the host has sent before are its own, unless the read has replaced them.
        const bool is_returned = read && read.mapped().context == context &&
                                 (read.mapped().data == write.host.data || uploads_.count(hash) == 0);
        // Another thread may release the source meanwhile.
        cl_mem source = is_returned && read.mapped().is_there ? read.mapped().range.object : nullptr;
        const bool holds_source = source != nullptr && real_cl.clRetainMemObject(source) == CL_SUCCESS;
        guard.unlock();
        const bool is_unchanged =
            is_returned && (source == nullptr || (holds_source && write.finds(hash, read.mapped().range)));
        if (holds_source) {
            real_cl.clReleaseMemObject(source);
        }
        call_notes.marks |= call_mark::was_inspected;
        if (is_unchanged) {
            call_notes.marks |= call_mark::was_read_back;
            call_notes.source = read.mapped().stack;
        } else if (was_written_here && write.finds(hash, write.device)) {
            call_notes.marks |= call_mark::is_held_already;
        }
        return hash;
    }

    std::mutex mutex_;
    std::map<DeviceRange, std::optional<std::uint64_t>> places_; ///< Each has the hash of its last upload.
    std::set<std::uint64_t> uploads_;
    std::map<std::uint64_t, Download> downloads_; ///< The key is the hash of what was read.
    std::map<cl_mem, Content> first_contents_;
    std::set<Content> freed_contents_;
    std::map<cl_mem, std::uint64_t> further_references_; ///< It counts the program's, apart from the first.
    std::atomic<std::uint64_t> spent_ns_{0};
    std::atomic<bool> has_unsettled_read_{false};
};

Inspector& inspector() {
    return PerProcess<Inspector>::instance();
}

/// `describe` is called only if `is_valid`, which says that the pointers which it follows are not null.
template <typename Entry, typename Describe, typename... Arguments>
cl_int inspected(bool is_valid, bool blocks, Describe describe, Arguments... arguments) {
    constexpr bool writes = Entry::name == Function::clEnqueueWriteBuffer ||
                            Entry::name == Function::clEnqueueWriteBufferRect ||
                            Entry::name == Function::clEnqueueWriteImage;
    const auto enqueue = [&] { return undiverted(Entry{})(arguments...); };
    if (!is_valid || !inspector().may_inspect()) {
        inspector().read_passed(blocks || writes);
        return enqueue();
    }
    if constexpr (writes) {
        return inspector().write(describe(), enqueue);
    } else {
        const cl_int status = enqueue();
        if (status == CL_SUCCESS) {
            inspector().read_enqueued(describe());
        }
        return status;
    }
}

Extent extent_at(const size_t* numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

template <typename Entry, typename Data>
cl_int inspect_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, Data data,
                      cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const auto describe = [&] {
        return InspectedTransfer{
            queue, blocks != CL_FALSE, {buffer, DeviceRange::Form::buffer, {offset}, {size}}, {data, {size, 1, 1}},
            waits, wait_list};
    };
    return inspected<Entry>(true, blocks != CL_FALSE, describe, queue, buffer, blocks, offset, size, data, waits,
                            wait_list, event);
}

template <typename Entry, typename Data>
cl_int inspect_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t* origin,
                         const size_t* host_origin, const size_t* size, size_t row, size_t slice, size_t host_row,
                         size_t host_slice, Data data, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const auto describe = [&] {
        return InspectedTransfer{queue,
                                 blocks != CL_FALSE,
                                 {buffer, DeviceRange::Form::rectangle, extent_at(origin), extent_at(size), row, slice},
                                 {data, extent_at(size), host_row, host_slice, extent_at(host_origin)},
                                 waits,
                                 wait_list};
    };
    return inspected<Entry>(origin != nullptr && host_origin != nullptr && size != nullptr, blocks != CL_FALSE,
                            describe, queue, buffer, blocks, origin, host_origin, size, row, slice, host_row,
                            host_slice, data, waits, wait_list, event);
}

template <typename Entry, typename Data>
cl_int inspect_image(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t* origin, const size_t* size,
                     size_t row, size_t slice, Data data, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const auto pixel = info<std::size_t>(real_cl.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    // An array of rows takes its pitches otherwise.
    const bool is_usual = info<cl_mem_object_type>(real_cl.clGetMemObjectInfo, image, CL_MEM_TYPE) !=
                          cl_mem_object_type{CL_MEM_OBJECT_IMAGE1D_ARRAY};
    const auto describe = [&] {
        return InspectedTransfer{queue,
                                 blocks != CL_FALSE,
                                 {image, DeviceRange::Form::image, extent_at(origin), extent_at(size)},
                                 {data, {size[0] * pixel.value_or(0), size[1], size[2]}, row, slice},
                                 waits,
                                 wait_list};
    };
    return inspected<Entry>(pixel && is_usual && origin != nullptr && size != nullptr, blocks != CL_FALSE, describe,
                            queue, image, blocks, origin, size, row, slice, data, waits, wait_list, event);
}

cl_mem create_inspected(cl_context context, cl_mem_flags flags, size_t size, void* data, cl_int* error) {
    cl_mem buffer = undiverted(real_cl.clCreateBuffer)(context, flags, size, data, error);
    if (buffer != nullptr && (flags & CL_MEM_COPY_HOST_PTR) != 0 && inspector().may_inspect()) {
        inspector().created(buffer, context, {data, {size, 1, 1}});
    }
    return buffer;
}

cl_int retain_inspected(cl_mem object) {
    const cl_int status = undiverted(real_cl.clRetainMemObject)(object);
    if (status == CL_SUCCESS && !is_inspecting) {
        inspector().retained(object);
    }
    return status;
}

cl_int release_inspected(cl_mem object) {
    if (!is_inspecting) {
        inspector().releasing(object);
    }
    return undiverted(real_cl.clReleaseMemObject)(object);
}

} // namespace

Diversions inspection_diversions() {
    const SymbolTable& cl = real_cl;
    return {{cl.clEnqueueWriteBuffer, inspect_buffer<decltype(cl.clEnqueueWriteBuffer)>},
            {cl.clEnqueueReadBuffer, inspect_buffer<decltype(cl.clEnqueueReadBuffer)>},
            {cl.clEnqueueWriteBufferRect, inspect_rectangle<decltype(cl.clEnqueueWriteBufferRect)>},
            {cl.clEnqueueReadBufferRect, inspect_rectangle<decltype(cl.clEnqueueReadBufferRect)>},
            {cl.clEnqueueWriteImage, inspect_image<decltype(cl.clEnqueueWriteImage)>},
            {cl.clEnqueueReadImage, inspect_image<decltype(cl.clEnqueueReadImage)>},
            {cl.clCreateBuffer, create_inspected},
            {cl.clRetainMemObject, retain_inspected},
            {cl.clReleaseMemObject, release_inspected}};
}

} // namespace clgauge::detail
