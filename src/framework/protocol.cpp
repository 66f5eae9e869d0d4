#include "framework/protocol.hpp"

#include "os/stored_json.hpp"
#include "results/json_building.hpp"
#include "results/text.hpp"

namespace clgauge::detail::protocol {

std::string request_line(const WorkerRequest& request, const PlannedCase& planned) {
    Json json{{"index", request.index}, {"name", planned.name}, {"choice", request.choice}};
    if (request.trial) {
        json["max_time"] = request.trial->max_time.count();
        json["own_passes"] = request.trial->runs_own_passes;
        set_known(json, "hopeless", request.trial->cutoff_ns);
    }
    return dump(json);
}

std::optional<WorkerRequest> request_of(const std::string& line, const std::vector<PlannedCase>& plan) {
    const StoredJson json = StoredJson::parse(line);
    WorkerRequest request{json["index"].get<std::size_t>(), json["choice"].get<std::vector<std::uint32_t>>()};
    if (request.index >= plan.size() || json["name"].get<std::string>() != valid_utf8(plan[request.index].name)) {
        return std::nullopt;
    }
    if (json.contains("max_time")) {
        request.trial = {Nanoseconds{json["max_time"].get<std::int64_t>()},
                         json.contains("hopeless") ? std::optional{json["hopeless"].get<double>()} : std::nullopt,
                         json["own_passes"].get<bool>()};
    }
    return request;
}

std::string device_line(const std::optional<DefaultDevice>& found) {
    return dump(found ? Json::array({found->name, found->limits.items, found->limits.sides}) : Json{});
}

std::optional<DefaultDevice> device_of(const std::string& line) {
    const StoredJson json = StoredJson::parse(line);
    if (json.is_null()) {
        return std::nullopt;
    }
    return DefaultDevice{json[0].get<std::string>(),
                         {json[1].get<std::uint64_t>(), json[2].get<std::vector<std::uint64_t>>()}};
}

} // namespace clgauge::detail::protocol
