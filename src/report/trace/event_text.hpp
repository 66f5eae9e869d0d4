// Builds the text of a few trace events. The code is inline, since its speed sets how many launches a second can be
// traced.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace clgauge::detail {

/// A time that is written in microseconds, as the format asks, with three decimals.
struct Microseconds {
    std::uint64_t ns;
};

class EventText {
public:
    template <typename... Parts>
    [[gnu::always_inline]] void put(const Parts&... parts) {
        (put_one(parts), ...);
    }

    /// Returns the text and starts anew. The view is valid until the next `put`.
    std::string_view take() { return {text_.data(), std::exchange(size_, 0)}; }

private:
    [[gnu::always_inline]] char* room_for(std::size_t size) {
        if (size_ + size > text_.size()) {
            text_.resize(2 * (size_ + size));
        }
        return text_.data() + size_;
    }

    [[gnu::always_inline]] void put_one(std::string_view text) {
        std::memcpy(room_for(text.size() + 1), text.data(), text.size());
        size_ += text.size();
    }

    void put_one(std::uint64_t number) {
        char* const first = room_for(20);
        size_ += static_cast<std::size_t>(std::to_chars(first, first + 20, number).ptr - first);
    }

    void put_one(Microseconds time) {
        put_one(time.ns / 1000);
        put_one(1000 + time.ns % 1000);
        text_[size_ - 4] = '.';
    }

    std::vector<char> text_;
    std::size_t size_ = 0;
};

} // namespace clgauge::detail
