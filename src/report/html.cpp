#include "report/html.hpp"

#include "report/slow_frame_table.hpp"
#include "report/table_model.hpp"
#include "results/json.hpp"
#include "results/json_building.hpp"
#include "results/json_names.hpp"
#include "results/text.hpp"

#include <string_view>

namespace clgauge::detail {

// cmake/page.cmake makes these from src/report/page.
std::string_view page_before_data();
std::string_view page_after_data();

namespace {

constexpr std::array tone_names{"", "strong", "faint", "good", "warning", "bad"};
constexpr std::array fold_names{"", "hidden", "summary"};

/// Only a '<' can end a script element. JSON has it only in strings, where the escape means the same.
void append_inert(std::string& page, std::string_view json) {
    for (std::size_t place = json.find('<'); place != std::string_view::npos; place = json.find('<')) {
        page.append(json.substr(0, place)).append("\\u003c");
        json.remove_prefix(place + 1);
    }
    page.append(json);
}

/// Rows and the like are lists, not objects, because a page may have tens of thousands. Empty texts at the end are
/// left out, and so is the space that aligns a unit on a terminal.
Json tuple_of(std::initializer_list<Number> numbers, const std::vector<std::string>& texts) {
    Json tuple = Json::array();
    for (const Number number : numbers) {
        tuple.push_back(to_json(number));
    }
    const auto last = std::find_if(texts.rbegin(), texts.rend(), [](const std::string& text) { return !text.empty(); });
    for (auto text = texts.begin(); text != last.base(); ++text) {
        tuple.push_back(text->substr(0, text->find_last_not_of(' ') + 1));
    }
    return tuple;
}

/// A chart has no use for the fraction of a large number.
Number for_chart(double value) {
    return value >= 1e4 && value < 1e15 ? Number{std::llround(value)} : Number{value};
}

void add_table(Json& json, const char* name, const Table& table) {
    if (table.grid.rows().empty() && table.captions.empty() && table.summary.empty()) {
        return;
    }
    Json& added = json[name];
    for (const Grid::Column& column : table.grid.columns()) {
        added["columns"].push_back(column.title);
    }
    for (const Grid::Row& row : table.grid.rows()) {
        const long percent = std::lround(std::fmin(row.share.value_or(0), 1) * 100);
        added["rows"].push_back(tuple_of({row.depth, static_cast<int>(row.subject), percent}, row.cells));
        const std::string look = join_present(
            {tone_names[static_cast<std::size_t>(row.tone)], fold_names[static_cast<std::size_t>(row.fold)]}, " ");
        if (!look.empty()) {
            added["looks"].push_back(tuple_of({added["rows"].size() - 1}, {look}));
        }
    }
    for (const Phrase& phrase : table.summary) {
        added["summary"].push_back(tuple_of({}, {phrase.text, tone_names[static_cast<std::size_t>(phrase.tone)]}));
    }
    for (const std::string& caption : table.captions) {
        added["captions"].push_back(caption);
    }
    for (const Bar& bar : table.bars) {
        added["bars"].push_back(
            tuple_of({static_cast<int>(bar.subject), bar.shade, for_chart(bar.ns)}, {bar.group, bar.label, bar.mark}));
    }
    for (const Curve& curve : table.curves) {
        added["curves"].push_back(tuple_of({}, {curve.key, curve.label}));
    }
}

/// Returns the figures that the list, the tiles and the scaling charts show.
Json main_figures(const TestResult& test) {
    Json figures = Json::object();
    const auto add = [&](const char* title, const Measurement* measurement, bool is_p99 = false) {
        if (measurement == nullptr) {
            return;
        }
        const Details& details = measurement->details();
        const auto value = (is_p99 ? measurement->quantile(0.99) : measurement->median()).as<double>();
        const std::string spread = details.sensor ? margin_text(*measurement) : reach_text(*measurement);
        figures[title] =
            tuple_of({for_chart(value)},
                     {mark_of(*measurement) + amount_text(value, measurement->unit()), spread,
                      join_present({details.estimated ? "estimate" : "", details.partial ? "partial" : ""}, ", ")});
    };
    add("wall clock", test.total_of(Subject::wall_time));
    add("kernels", test.total_of(Subject::all_kernels));
    add("transfers", test.total_of(Subject::all_transfers));
    add("frame latency", test.total_of(Subject::frame_latency));
    add("frame p99", test.total_of(Subject::frame_latency), true);
    add("energy", test.total_energy());
    if (test.cold_ns) {
        figures["cold call"] = tuple_of({*test.cold_ns}, {amount_text(static_cast<double>(*test.cold_ns))});
    }
    return figures;
}

Json model_json(const TestResult& test) {
    TableStyle style;
    style.for_page = true;
    const TableModel model = table_model(test, style);
    std::string machine;
    for (const DeviceDescription& device : test.devices) {
        machine = join_present({machine, device.name}, " · ");
    }
    Json json;
    json["name"] = test.name;
    json["status"] = name_of(test.status);
    json["parameters"] = to_json(test.parameters);
    set_known(json, "machine", join_present({machine, test.host}, " · "));
    json["facts"] = join_present({test.whole_program ? "a whole program" : "", model.facts}, " · ");
    if (shows_numbers(test)) {
        json["figures"] = main_figures(test);
    }
    add_table(json, "times", model.times);
    add_table(json, "loop", model.loop);
    for (const AdviceCard& card : model.advice) {
        json["advice"].push_back(
            {{"headline", card.headline}, {"rule", card.rule}, {"message", card.message}, {"sites", card.sites}});
    }
    set_known(json, "verdict", model.verdict);
    add_table(json, "frames", model.frames);
    add_table(json, "slowest", slow_frame_table(test));
    add_table(json, "power", model.power);
    add_table(json, "search", model.search);
    add_table(json, "trials", model.trials);
    add_table(json, "standings", model.standings);
    for (const Message& message : model.messages) {
        json["messages"].push_back(
            tuple_of({}, {message.kind, tone_names[static_cast<std::size_t>(message.tone)], message.text}));
    }
    return json;
}

} // namespace

PageCase::PageCase(const TestResult& test) : model(dump(model_json(test))), stored(to_json_line(test)) {}

std::string results_page(const std::vector<PageCase>& cases, const Context& context, bool complete) {
    const Json subjects = tuple_of({}, {subject_names.begin(), subject_names.end()});
    std::string json = R"({"run":)" + json_opening() + json_closing(context, complete) + R"(,"subjects":)" +
                       dump(subjects) + R"(,"cases":[)";
    for (const PageCase& each : cases) {
        json.append(&each == cases.data() ? "\n" : ",\n").append(each.model);
    }
    return html_page(json + "]}", cases);
}

std::string html_page(const std::string& json, const std::vector<PageCase>& cases) {
    std::string page{page_before_data()};
    append_inert(page, json);
    page += page_after_data();
    // The samples are most of the page. Behind the scripts, they load while the page is already in use.
    for (std::size_t index = 0; index < cases.size(); ++index) {
        page += R"(<script id="case-)" + std::to_string(index) + R"(" type="application/json">)";
        append_inert(page, cases[index].stored);
        page += "</script>\n";
    }
    page += "</body>\n</html>\n";
    return page;
}

} // namespace clgauge::detail
