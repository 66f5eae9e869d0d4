#include "report/stored_results.hpp"

#include "report/reporter.hpp"
#include "report/trial_export.hpp"

namespace clgauge::detail {

int write_results(const Results& results, const WriteOptions& write) {
    if (write.asks_for(Format::markdown)) {
        throw Error{"Markdown is for comparisons. Make one with 'clgauge compare', or ask for --pretty-file."};
    }
    Reporter::Setup setup;
    setup.stored = results.context;
    setup.parameters = parameter_names(results.tests);
    setup.tunables = tunable_names(results.tests);
    setup.writes_whole = true;
    Reporter reporter{write, setup};
    for (const TestResult& test : results.tests) {
        reporter.add(test);
    }
    reporter.finish(results.complete);
    return reporter.outcome();
}

} // namespace clgauge::detail
