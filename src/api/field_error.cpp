#include "api/field_error.h"

#include <algorithm>
#include <cstddef>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::api {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestSubdomain = 253;

bool isLowerOrDigit(char c) { return isDigit(c) || (c >= 'a' && c <= 'z'); }
bool isLetterOrDigit(char c) { return isLowerOrDigit(c) || (c >= 'A' && c <= 'Z'); }

// Starts and ends with a `plain` character, and may have `marks` between.
bool isWord(std::string_view text, bool (*plain)(char), std::string_view marks) {
  return !text.empty() && plain(text.front()) && plain(text.back()) &&
         std::all_of(text.begin(), text.end(), [&](char c) { return plain(c) || marks.find(c) != std::string::npos; });
}

bool isSubdomain(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ".");
  return std::all_of(parts.begin(), parts.end(), [](auto part) { return isWord(part, isLowerOrDigit, "-"); });
}

std::string tooLong(std::size_t limit) { return concat("must be no more than ", limit, " characters"); }

}  // namespace

std::string invalidValue(std::string_view path, std::string_view value, std::string_view detail) {
  return invalidPrintedValue(path, goQuoted(value), detail);
}

std::string invalidValue(std::string_view path, std::int64_t value, std::string_view detail) {
  return invalidPrintedValue(path, concat(value), detail);
}

std::string invalidPrintedValue(std::string_view path, std::string_view printed, std::string_view detail) {
  return concat(path, ": Invalid value: ", printed, ": ", detail);
}

std::string forbiddenField(std::string_view path, std::string_view detail) {
  return concat(path, ": Forbidden: ", detail);
}

std::string requiredValue(std::string_view path, std::string_view detail) {
  return concat(path, ": Required value", detail.empty() ? "" : ": ", detail);
}

std::string duplicateValue(std::string_view path, std::string_view value) {
  return concat(path, ": Duplicate value: ", goQuoted(value));
}

std::string unsupportedValue(std::string_view path, std::string_view value,
                             const std::vector<std::string_view>& supported) {
  return concat(path, ": Unsupported value: ", goQuoted(value), ": supported values: \"", join(supported, "\", \""),
                '"');
}

std::string aggregate(const std::vector<std::string>& errors) {
  std::vector<std::string_view> distinct;
  for (const std::string& error : errors) addOnce(distinct, error);
  return distinct.size() == 1 ? errors.front() : concat('[', join(distinct, ", "), ']');
}

std::vector<std::string> subdomainFaults(std::string_view text) {
  std::vector<std::string> faults;
  if (text.size() > kLongestSubdomain) faults.push_back(tooLong(kLongestSubdomain));
  if (!isSubdomain(text)) {
    faults.emplace_back(
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start "
        "and end with an alphanumeric character (e.g. 'example.com', regex used for validation is "
        R"('[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'))");
  }
  return faults;
}

std::vector<std::string> namespaceFaults(std::string_view text) {
  std::vector<std::string> faults;
  if (text.size() > kLongestLabel) faults.push_back(tooLong(kLongestLabel));
  if (isWord(text, isLowerOrDigit, "-")) return faults;
  faults.emplace_back(isSubdomain(text)
                          ? "must not contain dots"
                          : "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and "
                            "must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex "
                            "used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')");
  return faults;
}

std::vector<std::string> labelKeyFaults(std::string_view text) {
  const std::string form =
      "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character "
      "(e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is "
      "'([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
  const std::vector<std::string_view> parts = split(text, "/");
  if (parts.size() > 2) {
    return {concat("a qualified name ", form,
                   " with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')")};
  }
  std::vector<std::string> faults;
  if (parts.size() == 2 && parts[0].empty()) {
    faults.emplace_back("prefix part must be non-empty");
  } else if (parts.size() == 2) {
    for (const std::string& fault : subdomainFaults(parts[0])) faults.push_back("prefix part " + fault);
  }
  const std::string_view name = parts.back();
  if (name.empty()) faults.emplace_back("name part must be non-empty");
  if (name.size() > kLongestLabel) faults.push_back("name part " + tooLong(kLongestLabel));
  if (!isWord(name, isLetterOrDigit, "-_.")) faults.push_back("name part " + form);
  return faults;
}

std::vector<std::string> labelValueFaults(std::string_view text) {
  std::vector<std::string> faults;
  if (text.size() > kLongestLabel) faults.push_back(tooLong(kLongestLabel));
  if (!text.empty() && !isWord(text, isLetterOrDigit, "-_.")) {
    faults.emplace_back(
        "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start "
        "and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for "
        "validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')");
  }
  return faults;
}

}  // namespace ksched::api
