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
