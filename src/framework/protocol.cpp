#include "framework/protocol.hpp"

#include "results/json_building.hpp"
#include "results/text.hpp"

namespace clgauge::detail::protocol {

std::string order_line(const WorkerRequest& order, const PlannedCase& planned) {
    Json json{{"index", order.index}, {"name", planned.name}, {"choice", order.choice}};
    if (order.trial) {
        json["max_time"] = order.trial->max_time.count();
        json["own_passes"] = order.trial->runs_own_passes;
        set_known(json, "hopeless", order.trial->hopeless_ns);
    }
    return dump(json);
}

std::optional<WorkerRequest> order_of(const std::string& line, const std::vector<PlannedCase>& plan) {
    const Json json = Json::parse(line);
    WorkerRequest order{json["index"].get<std::size_t>(), json["choice"].get<std::vector<std::uint32_t>>()};
    if (order.index >= plan.size() || json["name"].get<std::string>() != valid_utf8(plan[order.index].name)) {
        return std::nullopt;
    }
    if (json.contains("max_time")) {
        order.trial = {Nanoseconds{json["max_time"].get<std::int64_t>()},
                       json.contains("hopeless") ? std::optional{json["hopeless"].get<double>()} : std::nullopt,
                       json["own_passes"].get<bool>()};
    }
    return order;
}

std::string device_line(const std::optional<DefaultDevice>& found) {
    return dump(found ? Json::array({found->name, found->limits.items, found->limits.sides}) : Json{});
}

std::optional<DefaultDevice> device_of(const std::string& line) {
    const Json json = Json::parse(line);
    if (json.is_null()) {
        return std::nullopt;
    }
    return DefaultDevice{json[0].get<std::string>(),
                         {json[1].get<std::uint64_t>(), json[2].get<std::vector<std::uint64_t>>()}};
}

} // namespace clgauge::detail::protocol
