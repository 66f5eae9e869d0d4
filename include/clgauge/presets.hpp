// Reads the winners that --tune has kept in --presets.
#pragma once

#include <clgauge/point.hpp>

#include <memory>

namespace clgauge {
namespace detail {
struct Preset;
}

class Presets {
public:
    /// Throws `Error` if the file is missing or damaged.
    explicit Presets(const std::string& path);

    /// Returns the winner for those sizes. `name` is the case's, and `device` is CL_DEVICE_NAME, or empty for none.
    std::optional<Point> find(std::string_view name, std::string_view device, const Point::Entries& sizes = {}) const;

    /// Returns the winner of the tuned sizes that are nearest by ratio. It was never checked at your sizes.
    std::optional<Point> nearest(std::string_view name, std::string_view device, const Point::Entries& sizes) const;

private:
    std::shared_ptr<const std::vector<detail::Preset>> presets_;
};

} // namespace clgauge
