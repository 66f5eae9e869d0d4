// Works out which files a command may read, from its words alone.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clgauge::detail {

/// Returns the words, each followed by those inside it if it could be a script for a shell.
std::vector<std::string> with_inner_words(const std::vector<std::string>& command);

/// Calls `visit` with each path that a word may stand for: the word, a value in it, a module of Python's, or a
/// program on the PATH. Most of these paths lead nowhere.
void for_each_named_path(const std::vector<std::string>& words, const std::function<void(const std::string&)>& visit);

} // namespace clgauge::detail
