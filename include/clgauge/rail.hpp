// A source of power or energy readings.
#pragma once

#include <clgauge/measurements_map.hpp>
#include <clgauge/registry.hpp>

#include <chrono>
#include <functional>
#include <variant>

namespace clgauge {

class Rail {
public:
    enum class Quantity {
        watts,
        joules, ///< a counter that grows
    };

    struct Description {
        std::string name;
        Quantity quantity = Quantity::watts;
        std::optional<std::chrono::nanoseconds> period = {}; ///< between updates
        std::optional<double> range = {};                    ///< the joules at which a counter wraps to 0
    };

    using Reading = std::variant<double, Unmeasured>;

    virtual ~Rail() = default;
    virtual Description description() const = 0;

    /// This is called from a background thread, up to 500 times a second, so it must not block.
    /// An exception counts as a failed read.
    virtual Reading read() = 0;
};

std::shared_ptr<Rail> callback_rail(Rail::Description description, std::function<Rail::Reading()> read);

/// The file holds one number, which `scale` turns into watts or joules.
std::shared_ptr<Rail> file_rail(Rail::Description description, std::string path, double scale = 1);

namespace detail {
bool register_rail(std::shared_ptr<Rail> rail);
}

} // namespace clgauge

/// CLGAUGE_RAIL(clgauge::callback_rail({"meter"}, read_watts));
#define CLGAUGE_RAIL(...) CLGAUGE_DETAIL_UNIQUE = ::clgauge::detail::register_rail(__VA_ARGS__)
