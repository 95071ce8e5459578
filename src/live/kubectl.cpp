#include "live/kubectl.h"

#include <system_error>
#include <utility>

namespace ksched::live {

std::unique_ptr<Child> Kubectl::start(std::vector<std::string> arguments, Terminal access,
                                      std::string_view socketName) const {
  arguments.insert(arguments.begin() + 1, flags.begin(), flags.end());
  arguments.insert(arguments.begin(), "kubectl");
  try {
    return std::make_unique<Child>(std::move(arguments), access, socketName);
  } catch (const std::system_error& error) {
    throw InputError(concat("cannot run kubectl, which reads the live cluster: ", error.code().message(),
                            ". Put it on PATH, or give a snapshot with -f"));
  }
}

std::string Kubectl::complaint(const Child& child) const {
  const std::string errors = child.errors();
  std::vector<std::string_view> lines;
  for (std::string_view line : split(errors, "\n")) {
    const bool logged = line.find(' ') == 5 && parseInteger(line.substr(1, 4));  // "E1225 12:00:00.000000 ..."
    if (line.empty() || logged || line.starts_with("Warning:")) continue;
    if (line.starts_with("error: ")) line.remove_prefix(line.find(' ') + 1);
    lines.push_back(line);
  }
  return withoutSecrets(join(lines, " "));
}

std::string Kubectl::withoutSecrets(std::string text) const {
  for (const std::string& secret : secrets) {
    if (!secret.empty()) text = join(split(text, secret), "REDACTED");
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(text, " ")) {
    words.push_back(word.find("://") != std::string_view::npos ? withoutUserInfo(word) : std::string(word));
  }
  return join(words, " ");
}

InputError Kubectl::failure(const Child& child) const {
  const std::string cause = complaint(child);
  return unreadableCluster(cause.empty() ? "kubectl failed" : cause);
}

InputError unreadableCluster(std::string_view cause) {
  return InputError(concat("cannot read the cluster: ", cause, " (to use files, give -f)"));
}

std::string withoutUserInfo(std::string_view url) {
  const std::size_t scheme = url.find("://");
  const std::size_t host = scheme == std::string_view::npos ? 0 : scheme + 3;
  const std::size_t at = url.substr(0, url.find('/', host)).rfind('@');
  if (at == std::string_view::npos || at < host) return std::string(url);
  return concat(url.substr(0, host), url.substr(at + 1));
}

}  // namespace ksched::live
