#include "live/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace ksched::live {
namespace {

constexpr int kReadBytes = 1 << 16;

class Pipe {
 public:
  // Close-on-exec, or a program started by another thread would hold the writing end open.
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(reading());
    closeWriting();
  }

  int reading() const { return ends_[0]; }
  int writing() const { return ends_[1]; }
  void closeWriting() {
    if (ends_[1] >= 0) close(ends_[1]);
    ends_[1] = -1;
  }

 private:
  std::array<int, 2> ends_{};
};

pid_t spawn(std::vector<std::string>& arguments, std::string& setting, const Pipe& out, const Pipe& err,
            Terminal terminal) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) environment.push_back(*variable);
  environment.insert(environment.end(), {setting.data(), nullptr});

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto shares = [terminal](int stream) { return terminal == Terminal::Shared && isatty(stream) != 0; };
  if (!shares(STDIN_FILENO)) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.writing(), STDOUT_FILENO);
  if (!shares(STDERR_FILENO)) posix_spawn_file_actions_adddup2(&actions, err.writing(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv.front(), &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return child;
}

// Reads both at once, so that the program never blocks on a full pipe.
void drain(const Pipe& out, const Pipe& err, Finished& result) {
  std::array<pollfd, 2> pipes{{{out.reading(), POLLIN, 0}, {err.reading(), POLLIN, 0}}};
  std::vector<char> buffer(kReadBytes);
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (poll(pipes.data(), pipes.size(), -1) < 0) continue;
    for (pollfd& pipe : pipes) {
      if (pipe.revents == 0) continue;
      const ssize_t count = read(pipe.fd, buffer.data(), buffer.size());
      if (count > 0) (pipe.fd == out.reading() ? result.out : result.err).append(buffer.data(), count);
      if (count == 0 || (count < 0 && errno != EINTR)) pipe.fd = -1;
    }
  }
}

}  // namespace

Finished runProgram(std::vector<std::string> arguments, std::string setting, Terminal terminal) {
  Pipe out;
  Pipe err;
  const pid_t child = spawn(arguments, setting, out, err, terminal);
  out.closeWriting();
  err.closeWriting();
  Finished result;
  drain(out, err, result);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  result.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return result;
}

}  // namespace ksched::live
