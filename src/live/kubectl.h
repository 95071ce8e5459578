#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"
#include "live/process.h"

namespace ksched::live {

// How we run kubectl, which knows every kubeconfig and auth plugin.
struct Kubectl {
  std::vector<std::string> flags;    // its own, such as --context=prod
  std::vector<std::string> secrets;  // values among them that no message may show
  Terminal terminal = Terminal::Shared;
  std::optional<Clock::duration> requestTimeout;
  Clock::time_point deadline = Clock::time_point::max();  // for everything

  // See Child. Throws InputError if kubectl cannot be run.
  std::unique_ptr<Child> start(std::vector<std::string> arguments, Terminal access,
                               std::string_view socketName = "") const;
  // What kubectl or a login plugin complained of, on one line and without log lines. May be empty.
  std::string complaint(const Child& child) const;
  std::string withoutSecrets(std::string text) const;
  // For a kubectl that did not print what it should have.
  InputError failure(const Child& child) const;
};

// "cannot read the cluster: CAUSE", and the way around.
InputError unreadableCluster(std::string_view cause);

// Without the `user:password@` of a URL, which need not have a scheme.
std::string withoutUserInfo(std::string_view url);

}  // namespace ksched::live
