#include "live/kubectl.h"

#include <cctype>
#include <system_error>
#include <utility>

#include "base/input_error.h"

namespace ksched::live {
namespace {

// Leaves out warnings and log lines, such as "E1225 12:00:00.000000 ...", where anything else was said.
std::string causeIn(std::string_view err) {
  std::vector<std::string_view> all;
  std::vector<std::string_view> plain;
  for (const std::string_view line : split(err, "\n")) {
    if (line.empty()) continue;
    all.push_back(line);
    const bool logged = line.find(' ') == 5 && parseInteger(line.substr(1, 4));
    if (!logged && !line.starts_with("Warning:")) plain.push_back(line);
  }
  return all.empty() ? "kubectl failed" : join(plain.empty() ? all : plain, " ");
}

std::string reasonIn(std::string_view cause) {
  constexpr std::string_view kLead = "Error from server (";
  const std::size_t at = cause.find(kLead);
  if (at == std::string_view::npos) return "";
  cause.remove_prefix(at + kLead.size());
  return std::string(cause.substr(0, cause.find(')')));
}

}  // namespace

Reply Kubectl::get(const std::string& path, Terminal terminal) const {
  std::vector<std::string> arguments{"kubectl", "get", "--raw", path};
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  try {
    // Collecting garbage is over a quarter of what a start of kubectl costs. The user's own GOGC comes first, and wins.
    Finished finished = runProgram(std::move(arguments), "GOGC=800", terminal);
    if (finished.succeeded) return {.succeeded = true, .body = std::move(finished.out)};
    const std::string cause = causeIn(finished.err);
    return {.cause = cause, .reason = reasonIn(cause)};
  } catch (const std::system_error& error) {
    throw InputError(concat("cannot run kubectl, which reads the live cluster: ", error.code().message(),
                            ". Put it on PATH, or give a snapshot with -f"));
  }
}

std::string percentEncoded(std::string_view text) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string encoded;
  for (const unsigned char byte : text) {
    if (std::isalnum(byte) != 0 || byte == '-' || byte == '.' || byte == '_') {
      encoded += static_cast<char>(byte);
    } else {
      encoded += {'%', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  return encoded;
}

}  // namespace ksched::live
