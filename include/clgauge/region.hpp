// Names a stretch of work, and says which frame it is for.
#pragma once

#include <clgauge/detail/region_link.hpp>

#include <array>
#include <memory>
#include <string_view>

namespace clgauge {
namespace detail {
struct OpenRegionState;
}

/// A frame's id is any integer that no other frame has. A region with none takes that of the region around it.
class FrameId {
public:
    constexpr FrameId() = default;
    template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    constexpr FrameId(T id) : id_(static_cast<std::uint64_t>(id)) {}

    constexpr std::uint64_t value() const { return id_; }

private:
    std::uint64_t id_ = detail::no_frame;
};

/// While it lives, the commands that this thread enqueues belong to it: a kernel `blur` is called `<name>/blur`.
/// Regions nest, and each ends in the thread in which it began. One that begins before any instrument exists does
/// nothing.
class [[nodiscard]] Region {
public:
    template <std::size_t Size>
    [[nodiscard, gnu::always_inline]] explicit Region(const char (&literal)[Size], FrameId frame = {}) {
        if (is_heard()) {
            detail::begin_region(link_, literal, std::string_view{literal}.size(), frame.value());
        }
    }

    template <std::size_t Size>
    [[nodiscard]] explicit Region(char (&name)[Size], FrameId frame = {}) : Region(std::string_view{name}, frame) {}

    /// A name that is no literal is copied.
    [[nodiscard]] explicit Region(std::string_view name, FrameId frame = {}) {
        if (is_heard()) {
            const bool fits = name.size() <= copy_.size();
            char* const copy = fits ? copy_.data() : new char[name.size()];
            link_.flags |= fits ? 0 : detail::region_flag::owns_name;
            detail::begin_region(link_, copy, name.copy(copy, name.size()), frame.value());
        }
    }

    [[gnu::always_inline]] ~Region() {
        if (__builtin_expect(link_.flags != 0, 0)) {
            detail::end_region(link_);
        }
    }

    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;

private:
    [[gnu::always_inline]] bool is_heard() {
        link_.flags = detail::region_listeners.load(std::memory_order_relaxed);
        return __builtin_expect(link_.flags != 0, 0);
    }

    detail::RegionLink link_;
    std::array<char, 48> copy_;
};

/// A region that may end in any thread, such as in an event's callback. It ends with `end`, or when it is destroyed.
class [[nodiscard]] OpenRegion {
public:
    OpenRegion() = default;
    OpenRegion(OpenRegion&& other) noexcept = default;
    OpenRegion& operator=(OpenRegion&& other) noexcept {
        end();
        state_ = std::move(other.state_);
        return *this;
    }
    ~OpenRegion() { end(); }

    /// Only the first call counts.
    void end() const noexcept;

private:
    friend OpenRegion begin_region(std::string_view name, FrameId frame);
    std::shared_ptr<detail::OpenRegionState> state_;
};

/// What this thread enqueues belongs to it until it ends, the `Region` around it ends, or the thread begins another.
/// A later `Region` does not nest in it, and keeps its own commands.
OpenRegion begin_region(std::string_view name, FrameId frame = {});

} // namespace clgauge
