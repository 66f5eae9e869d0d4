#include "tune/tune_log.hpp"

#include "results/tuning_json.hpp"

namespace clgauge::detail {

bool has_content(const std::string& path) {
    std::error_code error;
    return std::filesystem::file_size(path, error) != 0 && !error;
}

TuneLog::TuneLog(const std::string& path) : file_(path), lock_(path, std::chrono::seconds{1}) {
    if (!has_content(path)) {
        return;
    }
    const Document document{path};
    if (!member(document.json, "trials").is_array()) {
        document.refuse("it is no tuning log. Give --tune-log a file of its own.");
    }
    document.within("a trial", [&] {
        for (const StoredJson& entry : document.json["trials"]) {
            const std::uint64_t search = count_of(entry.at("search"));
            last_search_ = std::max(last_search_, search);
            const std::string stored_code = entry.value("code", "");
            std::string_view code = stored_code;
            const std::optional<KernelHash> kernels = take_kernel_hash(code);
            stored_[entry.at("test").get<std::string>()][search].push_back({trial_of(entry),
                                                                            entry.value("objective", ""),
                                                                            entry.value("unit", ""),
                                                                            entry.value("device", ""),
                                                                            entry.value("driver", ""),
                                                                            kernels,
                                                                            std::string{code},
                                                                            {},
                                                                            entry.value("flags", "")});
            files_by_search_[search].merge(entry.value("files", FileHashes{}));
            append(entry.dump());
        }
    });
}

void TuneLog::append(const std::string& entry) {
    front_.append(front_.back() == '[' ? "\n" : ",\n").append(entry);
}

void TuneLog::add(const std::string& test, std::uint64_t search, const Evaluation& evaluation) {
    Json entry{{"test", test}, {"search", search}};
    entry.update(trial_json(evaluation.trial));
    set_known(entry, "objective", evaluation.objective);
    set_known(entry, "unit", evaluation.unit);
    set_known(entry, "device", evaluation.device);
    set_known(entry, "driver", evaluation.driver);
    set_known(entry, "flags", evaluation.flags);
    set_known(entry, "code", kernel_hash_text(evaluation.kernels) + evaluation.host_code);
    for (const auto& [path, hash] : code_files_.hashes_of(evaluation.code_files)) {
        if (files_by_search_[search].emplace(path, hash).second) { // Only the first trial that runs a file names it.
            entry["files"][path] = hash;
        }
    }
    append(dump(entry));
    is_current_ = file_.grow(front_, log_closing);
}

void TuneLog::flush() {
    if (!std::exchange(is_current_, true)) {
        file_.replace(front_ + log_closing);
    }
}

} // namespace clgauge::detail
