// Puts a test's advice into words, and writes the last line under it.
#include "diagnose/loop.hpp"
#include "report/table_model.hpp"
#include "results/sites.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string saving_headline(const std::optional<Advice::Saving>& saving) {
    if (!saving) {
        return "the gain cannot be told";
    }
    const auto whole = static_cast<double>(saving->ns);
    const auto part = static_cast<double>(saving->repeat_ns.value_or(saving->ns));
    const std::string amount =
        fmt::format("{} of {} {} ({})", amount_text(part), saving->repeat_ns ? "a repeat's" : "the run's",
                    amount_text(saving->share > 0 ? part / saving->share : part), percent_text(saving->share));
    return saving->margin_ns ? fmt::format("saves {}, measured to ±{}", amount,
                                           percent_text(static_cast<double>(*saving->margin_ns) / std::max(whole, 1.0)))
                             : fmt::format("saves about {}, estimated", amount);
}

} // namespace

std::vector<AdviceCard> advice_cards(const TestResult& test, const TableStyle& style) {
    std::vector<AdviceCard> cards;
    for (const Advice& advice : test.advice.value_or(std::vector<Advice>{})) {
        AdviceCard card{saving_headline(advice.saving), printable(advice.rule), printable(advice.message)};
        const std::size_t most =
            style.everything || style.for_page || advice.sites.size() <= 5 ? advice.sites.size() : 4;
        for (std::size_t i = 0; i < most; ++i) {
            const Site& site = advice.sites[i];
            card.sites.push_back(printable(site_text(site)) +
                                 (site.calls ? " (" + counted(*site.calls, "call") + ")" : ""));
        }
        if (most < advice.sites.size()) {
            card.sites.push_back(fmt::format("and {} more", advice.sites.size() - most));
        }
        cards.push_back(std::move(card));
    }
    return cards;
}

std::string verdict_on(const TestResult& test) {
    if (test.advice) {
        return test.advice->empty()
                   ? fmt::format("No rule found a change that would save 2% of the {}.", test.loop ? "loop" : "run")
                   : "";
    }
    return test.loop && is_mostly_idle(*test.loop)
               ? fmt::format("The device was idle for {}{} of the loop. 'clgauge advise' says why, and what to change.",
                             test.loop->times_estimated ? "about " : "",
                             percent_text(idle_share(*test.loop).value_or(0)))
               : "";
}

} // namespace clgauge::detail
