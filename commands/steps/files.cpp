#include "commands/steps/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>

#include "base/input_error.h"
#include "base/text.h"

namespace ksched::commands {
namespace {

// Holds back Ctrl-C and its like, so that no temporary file is left behind.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  // Whether one is held that will end the program once it is let through.
  bool holdsInterruption() const {
    sigset_t pending;
    sigpending(&pending);
    return std::ranges::any_of(std::array{SIGINT, SIGTERM}, [&](int signal) {
      return sigismember(&pending, signal) == 1 && sigismember(&before_, signal) == 0;
    });
  }

 private:
  sigset_t before_{};
};

// A standard stream may lead to a log file, which must keep what it has.
bool isOpenStream(std::string_view path) { return path.starts_with("/dev/std") || path.starts_with("/dev/fd/"); }

// With `isNew`, the file must not exist, and its bytes reach the disk.
std::error_code putBytes(const std::string& path, const Content& content, bool isNew) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), isNew ? "wx" : "a"));
  if (!file) return {errno, std::generic_category()};
  int failure = 0;
  content([&](std::string_view bytes) {
    if (failure == 0 && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) failure = errno;
  });
  if (failure == 0 && (std::fflush(file.get()) != 0 || (isNew && fsync(fileno(file.get())) != 0))) failure = errno;
  return {failure, std::generic_category()};
}

std::error_code replaceFile(const std::string& path, const Content& content, std::filesystem::file_status old) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return error;
  const std::string temporary = concat(target.string(), ".new", getpid());
  const SignalsHeld held;
  try {
    const auto untilInterrupted = [&](const doc::Sink& sink) {
      content([&](std::string_view bytes) {
        if (held.holdsInterruption()) throw InputError(concat(path, ": cannot write: interrupted"));
        sink(bytes);
      });
    };
    error = putBytes(temporary, untilInterrupted, true);
  } catch (...) {
    std::remove(temporary.c_str());
    throw;
  }
  if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  if (!error) fs::rename(temporary, target, error);
  if (error) std::remove(temporary.c_str());
  return error;
}

}  // namespace

std::string readFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(concat(path, ": cannot read: ", std::strerror(errno)));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

bool hasContent(const std::string& path) {
  std::error_code error;
  return !isOpenStream(path) && std::filesystem::is_regular_file(path, error) &&
         !std::filesystem::is_empty(path, error);
}

void writeFile(const std::string& path, std::string_view content) {
  streamFile(path, [content](const doc::Sink& sink) { sink(content); });
}

void streamFile(const std::string& path, const Content& content) {
  std::error_code error;
  const std::filesystem::file_status old = std::filesystem::status(path, error);
  const bool replaceable =
      !isOpenStream(path) && (!std::filesystem::exists(old) || std::filesystem::is_regular_file(old));
  error = replaceable ? replaceFile(path, content, old) : putBytes(path, content, false);
  if (error) throw InputError(concat(path, ": cannot write: ", error.message()));
}

}  // namespace ksched::commands
