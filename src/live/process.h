#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ksched::live {

using Clock = std::chrono::steady_clock;

// Whether a program keeps our standard input and error where they are terminals, so that it can ask for a login.
enum class Terminal : std::uint8_t { Withheld, Shared };

// An open file, which no program that we start inherits.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int number() const { return number_; }
  void reset(int number = -1);

 private:
  int number_ = -1;
};

// A program from PATH, started with no shell between. It ends with this object or with our process, whatever ends that:
// its parent is a guardian process that does nothing but wait for a pipe from us to close.
class Child {
 public:
  // For a program that serves on a Unix socket, `socketName` is appended to its last argument as a path in a new folder
  // that only our user can enter. The folder goes when the program does.
  // Throws std::system_error if the program cannot start, and InputError if there is no place for temporary files.
  Child(std::vector<std::string> arguments, Terminal terminal, std::string_view socketName = "");
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  const std::string& socket() const { return socket_; }
  // The next line of its standard output, or nothing once that has ended or the deadline has passed.
  std::optional<std::string> readLine(Clock::time_point deadline);
  // What it has written to standard error, unless that is our terminal. Thread-safe.
  std::string errors() const;

 private:
  void stop();

  std::string socket_;
  pid_t guardian_ = -1;
  Descriptor lifeline_;
  Descriptor output_;
  Descriptor errors_;
  std::string unread_;
};

}  // namespace ksched::live
