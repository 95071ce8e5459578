#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The texts with which Kubernetes refuses a field.
namespace ksched::api {

std::string invalidValue(std::string_view path, std::string_view value, std::string_view detail);
std::string invalidValue(std::string_view path, std::int64_t value, std::string_view detail);
// For a list or an object, which the caller prints.
std::string invalidPrintedValue(std::string_view path, std::string_view printed, std::string_view detail);
std::string forbiddenField(std::string_view path, std::string_view detail);
std::string requiredValue(std::string_view path, std::string_view detail = "");
std::string duplicateValue(std::string_view path, std::string_view value);
std::string unsupportedValue(std::string_view path, std::string_view value,
                             const std::vector<std::string_view>& supported);

// One error as it is; several distinct ones as "[a, b]".
std::string aggregate(const std::vector<std::string>& errors);

// Each gives the reasons why the text is not such a name.
std::vector<std::string> subdomainFaults(std::string_view text);
std::vector<std::string> namespaceFaults(std::string_view text);
std::vector<std::string> labelKeyFaults(std::string_view text);
std::vector<std::string> labelValueFaults(std::string_view text);

}  // namespace ksched::api
