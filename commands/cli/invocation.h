#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "base/warning.h"
#include "commands/cli/command.h"
#include "page/page.h"

namespace ksched::api {
struct Timeline;
}

namespace ksched::commands {

struct Stream {
  std::ostream* bytes;
  Terminal terminal;
  mutable std::string kubectlFlags;  // for printed commands; set once a live cluster is chosen

  Page page() const { return {*bytes, terminal, kubectlFlags}; }
  // Prose is often paged or pasted into a ticket, so it is wrapped even in a pipe.
  Page prosePage() const {
    return {*bytes, {terminal.colour, terminal.width != 0 ? terminal.width : 80, terminal.unicode}, kubectlFlags};
  }
  // As it is, unlike text on a Page.
  void write(std::string_view data) const;
};

// Which live cluster is read. All is empty where none is.
struct LiveSource {
  std::string context;
  std::string cluster;  // what --server or --cluster puts in the place of the context's
  Symbol ns;            // of -n, or else of the context
};

// One run of one command. Commands use nothing global, so several can run at once, each with its own streams.
struct Invocation {
  const Command* command = &program();
  bool wantsHelp = false;
  std::vector<std::string> arguments;
  std::map<std::string_view, std::vector<std::string>> given;  // by flag name; the values are checked
  Stream out;
  Stream err;
  // Large state lives here. `main` exits without destroying it.
  mutable std::vector<std::shared_ptr<const void>> kept;
  mutable std::shared_ptr<const api::Timeline> events;  // read once, as --events may name a pipe
  mutable Warnings warned;                              // what warn() has printed, for the results
  mutable LiveSource live;

  bool has(const Flag& flag) const { return given.contains(flag.name); }
  // The last value given, or the flag's fallback.
  std::string value(const Flag& flag) const;
  std::vector<std::string> values(const Flag& flag) const;
  // For a Value::Number; 0 with neither a value nor a fallback.
  std::int64_t number(const Flag& flag) const;
  // For a Value::Choice whose choices are all among the names of `Enum`. Unset with neither a value nor a fallback.
  template <class Enum>
  std::optional<Enum> choice(const Flag& flag) const {
    return parseEnum<Enum>(value(flag));
  }

  // Throws InputError if more than one of them was given.
  void allowOneOf(const Flags& flags) const;

  // Prints it on standard error, unless it has been printed.
  void warn(const Warning& warning) const;

  template <class T>
  T& keep(T state) const {
    auto owner = std::make_shared<T>(std::move(state));
    kept.push_back(owner);
    return *owner;
  }
};

// Runs the command, or prints its help.
Exit run(const Invocation& invocation);

}  // namespace ksched::commands
