#include "framework/case_registry.hpp"

namespace clgauge {

std::deque<detail::CaseDefinition>& detail::registered_cases() {
    static std::deque<CaseDefinition> cases;
    return cases;
}

Case::Case(std::string name, std::function<void(Test&)> function)
    : definition_(&detail::registered_cases().emplace_back()) {
    definition_->name = std::move(name);
    definition_->function = std::move(function);
}

Case Case::over(std::string parameter, const std::vector<Value>& list) const {
    return over(values(std::move(parameter), list));
}

Case Case::over(const Dataset& dataset) const {
    definition_->dataset = product(definition_->dataset, dataset);
    return *this;
}

Case Case::tune(std::string tunable, const std::vector<Value>& list) const {
    definition_->tunables.emplace_back(std::move(tunable), list);
    return *this;
}

Case Case::where(std::function<bool(const Point&)> restriction) const {
    definition_->restrictions.push_back(std::move(restriction));
    return *this;
}

Case Case::work_group(std::string x, std::string y, std::string z) const {
    std::vector<std::string>& sides = definition_->work_group = {std::move(x), std::move(y), std::move(z)};
    while (sides.size() > 1 && sides.back().empty()) {
        sides.pop_back();
    }
    return *this;
}

Case Case::mode(Mode mode) const {
    definition_->mode = mode;
    return *this;
}

Case Case::expected_failure(std::string reason) const {
    definition_->expected_failure = std::move(reason);
    return *this;
}

Case Case::disabled(std::string reason) const {
    definition_->disabled = std::move(reason);
    return *this;
}

} // namespace clgauge
