// Maps memory and makes memory files within the process's resource limits.
#include "os/mapping.hpp"

#include <algorithm>
#include <cerrno>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clgauge::detail {

Mapping::Mapping(std::size_t size, int protection, int flags, int descriptor) {
    void* const address = mmap(nullptr, size, protection, flags | MAP_NORESERVE, descriptor, 0);
    if (address != MAP_FAILED) {
        data_ = {static_cast<std::byte*>(address), Unmap{size}};
    }
}

Mapping Mapping::anonymous(std::size_t size) {
    return {size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1};
}

Mapping Mapping::shared_with_forks(std::size_t size) {
    return {size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1};
}

Mapping Mapping::of_file(const Descriptor& file, Access access) {
    struct stat status {};
    if (fstat(file.number(), &status) != 0) {
        return {};
    }
    const int protection = access == Access::write ? PROT_READ | PROT_WRITE : PROT_READ;
    return {static_cast<std::size_t>(status.st_size), protection, MAP_SHARED, file.number()};
}

void Mapping::fault_in(std::size_t offset, std::size_t bytes) const {
    constexpr int populate_for_writing = 23; // Older headers lack MADV_POPULATE_WRITE.
    const std::size_t into_page = offset % static_cast<std::size_t>(getpagesize());
    const int error = errno;
    madvise(data() + offset - into_page, bytes + into_page, populate_for_writing);
    errno = error;
}

void Mapping::Unmap::operator()(std::byte* data) const {
    munmap(data, size);
}

std::size_t affordable_size(std::size_t wanted, std::size_t least) {
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) == 0 ? std::clamp<std::size_t>(limit.rlim_cur / 64, least, wanted) : wanted;
}

Descriptor memory_file(std::size_t size) {
    // Growing a file past `ulimit -f` kills the process.
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size) {
        size = limit.rlim_cur;
    }
    Descriptor file{memfd_create("clgauge", MFD_CLOEXEC)};
    return file && ftruncate(file.number(), static_cast<off_t>(size)) == 0 ? std::move(file) : Descriptor{};
}

} // namespace clgauge::detail
