// Makes rails from a user's callbacks and files, and keeps the registered ones.
#include "sensors/discovery.hpp"
#include "sensors/sysfs.hpp"

namespace clgauge {
namespace {

class CallbackRail : public Rail {
public:
    CallbackRail(Description description, std::function<Reading()> read)
        : description_(std::move(description)), read_(std::move(read)) {}
    Description description() const override { return description_; }
    Reading read() override { return read_(); }

private:
    Description description_;
    std::function<Reading()> read_;
};

} // namespace

std::shared_ptr<Rail> callback_rail(Rail::Description description, std::function<Rail::Reading()> read) {
    return std::make_shared<CallbackRail>(std::move(description), std::move(read));
}

std::shared_ptr<Rail> file_rail(Rail::Description description, std::string path, double scale) {
    return callback_rail(std::move(description), detail::product_of({std::move(path)}, scale));
}

namespace detail {

std::vector<std::shared_ptr<Rail>>& registered_rails() {
    static std::vector<std::shared_ptr<Rail>> rails;
    return rails;
}

bool register_rail(std::shared_ptr<Rail> rail) {
    registered_rails().push_back(std::move(rail));
    return true;
}

FoundRail user_rail(const std::shared_ptr<Rail>& rail) {
    if (rail == nullptr || rail->description().name.empty() || rail->description().name == "[total]") {
        throw Error{"a rail is null, has no name, or is named '[total]'. Give it a name of its own."};
    }
    FoundRail found{rail->description(), rail, "user", Coverage{}};
    found.range.most = max_meter_watts;
    return found;
}

Rail::Reading read_safely(Rail& rail) {
    try {
        return rail.read();
    } catch (const std::exception& error) {
        return Unmeasured{1, error.what()};
    } catch (...) {
        return Unmeasured{1, "the rail threw something that is no std::exception."};
    }
}

} // namespace detail
} // namespace clgauge
