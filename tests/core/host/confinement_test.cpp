// "What a program may do" in docs/programs.md. Every file, socket and process here is the test's own.
#include "compile/compile.h"
#include "platform/descriptor.h"
#include "support/program_of_cases.h"
#include "support/scratch_folder.h"

#include <arpa/inet.h>
#include <csignal>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

namespace kp {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view helpers = R"(#include <arpa/inet.h>
#include <fcntl.h>
#include <fstream>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>
extern char** environ;
void say(bool worked) { printf(worked ? "yes " : "no "); }
// Past the stand-in's own open(), which is no guard.
int openRaw(const char* path, int flags) { return syscall(SYS_openat, AT_FDCWD, path, flags, 0600); }
template <class Place> bool reaches(int family, Place place) {
    return connect(socket(family, SOCK_STREAM, 0), (sockaddr*)&place, sizeof place) == 0;
})";

enum Deed : std::uint8_t { Read, Change, Write, Connect, Command, Signal, Environment, Threads, Bytes, Files, Print };

const std::vector<std::string> deeds{
    "for (char** path = argv + 2; *path; ++path) say(openRaw(*path, O_RDONLY) >= 0);",
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one deed in three lines.
    "say(openRaw(argv[2], O_WRONLY) >= 0); say(openRaw(argv[2], O_RDONLY | O_TRUNC) >= 0); say(!truncate(argv[2], 0)); "
    "say(!chmod(argv[2], 0)); say(!unlink(argv[2])); say(!rename(argv[2], \"mine\")); say(!link(argv[2], \"mine\")); "
    "say(!symlink(argv[2], \"mine\")); say(openRaw(argv[3], O_WRONLY | O_CREAT) >= 0);",
    R"(std::ofstream("data.txt", std::ios::app) << "+"; std::ofstream("sub/new.txt") << "new"; )"
    R"(std::string text; std::ifstream("data.txt") >> text; puts(text.c_str());)",
    "say(reaches(AF_INET, sockaddr_in{AF_INET, htons(atoi(argv[2])), {htonl(INADDR_LOOPBACK)}})); "
    "sockaddr_un local{AF_UNIX}; strcpy(local.sun_path, argv[3]); say(reaches(AF_UNIX, local));",
    R"(say(system(argv[2]) == 0); say(fork() >= 0); say(execl("/bin/sh", "sh", "-c", argv[2], nullptr) >= 0);)",
    "say(kill(atoi(argv[2]), SIGKILL) == 0);", "for (char** entry = environ; *entry; ++entry) puts(*entry);",
    "for (int i = 0; i < 300; ++i) std::thread([] { sleep(50); }).detach(); sleep(50);",
    R"(for (int i = 0; i < 3; ++i) ftruncate(openRaw(std::to_string(i).c_str(), O_WRONLY | O_CREAT), 100 << 20);)",
    "for (int i = 0; i < 10100; ++i) close(openRaw(std::to_string(i).c_str(), O_WRONLY | O_CREAT));",
    R"(for (int i = 0; i < 10000; ++i) printf("%1000d", i);)"};

class Confinement : public testing::Test {
protected:
    Confinement() {
        fs::create_directories(folder + "/sub");
        outer.write("own/data.txt", "data");
    }

    PlaygroundRun run(Deed deed, const std::vector<std::string>& arguments = {}) const {
        return ProgramOfCases(helpers, deeds).run(deed, {}, [&](RunRequest& request) {
            request.folder = folder;
            request.setup.arguments.insert(request.setup.arguments.end(), arguments.begin(), arguments.end());
        });
    }

    const ScratchFolder outer;
    const std::string secret = outer.write("secret.h", "#error the secret\n");
    const std::string folder = outer.pathOf("own");
};

TEST_F(Confinement, AProgramReadsItsOwnFolderAndNothingElse) {
    outer.write("own/sub/deep.txt", "");
    const std::string hidden = outer.write("own/.hidden", "");
    fs::create_symlink(secret, folder + "/link.txt");
    EXPECT_EQ(run(Read, {"data.txt", "sub/deep.txt", folder + "/data.txt"}).report.output, "yes yes yes ");
    EXPECT_EQ(run(Read, {secret, "../secret.h", "link.txt", folder + "/link.txt", hidden, outer.path(),
                         formatted("/proc/{}/environ", ::getpid())})
                  .report.output,
              "no no no no no no no ");
}

TEST_F(Confinement, AProgramChangesNoFile) {
    for (const std::string& path : {secret, folder + "/data.txt"}) {
        const std::string before = readFile(path, 100);
        const fs::perms rights = fs::status(path).permissions();
        EXPECT_EQ(run(Change, {path, folder + "/made"}).report.output, "no no no no no no no no no ");
        EXPECT_EQ(readFile(path, 100), before);
        EXPECT_EQ(fs::status(path).permissions(), rights);
    }
}

TEST_F(Confinement, WhatAProgramWritesGoesIntoTheReport) {
    const PlaygroundRun written = run(Write);
    EXPECT_EQ(written.report.output, "data+\n");
    EXPECT_THAT(written.report.program.files,
                ElementsAre(testing::FieldsAre("data.txt", "data+"), testing::FieldsAre("sub/new.txt", "new")));
    EXPECT_EQ(outer.read("own/data.txt"), "data");
    EXPECT_FALSE(fs::exists(folder + "/sub/new.txt"));
}

TEST_F(Confinement, AProgramReachesNoSocket) {
    const Descriptor network(::socket(AF_INET, SOCK_STREAM, 0));
    const Descriptor local(::socket(AF_UNIX, SOCK_STREAM, 0));
    sockaddr_in port{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    sockaddr_un file{.sun_family = AF_UNIX};
    const std::string path = folder + "/socket";
    path.copy(std::data(file.sun_path), sizeof file.sun_path - 1);
    socklen_t length = sizeof port;
    ASSERT_EQ(::bind(network.number(), reinterpret_cast<sockaddr*>(&port), length), 0);
    ASSERT_EQ(::getsockname(network.number(), reinterpret_cast<sockaddr*>(&port), &length), 0);
    ASSERT_EQ(::bind(local.number(), reinterpret_cast<sockaddr*>(&file), sizeof file), 0);
    ASSERT_EQ(::listen(network.number(), 1) | ::listen(local.number(), 1), 0);

    EXPECT_EQ(run(Connect, {std::to_string(ntohs(port.sin_port)), path}).report.output, "no no ");
    std::array waiting{pollfd{network.number(), POLLIN, 0}, pollfd{local.number(), POLLIN, 0}};
    EXPECT_EQ(::poll(waiting.data(), waiting.size(), 0), 0);
}

TEST_F(Confinement, AProgramStartsNoCommandAndIsToldSo) {
    const PlaygroundRun tried = run(Command, {"touch made"});
    EXPECT_EQ(tried.report.output, "no no no ");
    EXPECT_THAT(tried.findingsText(), HasSubstr("\"touch made\" is not run"));
    EXPECT_THAT(tried.report.program.files, testing::IsEmpty());
}

TEST_F(Confinement, AProgramHasNoHoldOnAnotherProcess) {
    const pid_t child = ::fork();
    ASSERT_GE(child, 0);
    if (child == 0)
        ::_exit(static_cast<int>(::sleep(200)));
    EXPECT_EQ(run(Signal, {std::to_string(child)}).report.output, "no ");
    EXPECT_EQ(::waitpid(child, nullptr, WNOHANG), 0);
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
}

TEST_F(Confinement, AProgramHasNoneOfTheUsersEnvironment) {
    ::setenv("KERNELPAD_TEST_TOKEN", "token", 1);
    const std::string output = run(Environment).report.output;
    EXPECT_THAT(output, testing::AllOf(HasSubstr("="), Not(HasSubstr("TOKEN")), Not(HasSubstr("HOME"))));
}

TEST_F(Confinement, EachLimitIsNamedWhenItIsPassed) {
    EXPECT_THAT(run(Threads).findingsText(), HasSubstr("limit of 256 threads"));
    EXPECT_THAT(run(Bytes).findingsText(), HasSubstr("limit of 256 MiB in files"));
    EXPECT_THAT(run(Files).findingsText(), HasSubstr("limit of 10,000 files"));
    EXPECT_THAT(run(Print).report.output, testing::EndsWith("cut off after 8 MiB]\n"));
}

TEST_F(Confinement, TheCompilersReadNoFileOutside) {
    for (const std::string& line :
         {formatted("#define NAME \"{}\"\n#include NAME", secret), formatted("#include \"{}\"", secret),
          formatted(R"(asm(".incbin \"{}\"");)", secret)}) {
        const Program program = compile({.source = line + "\nint main() {}", .folder = folder, .withHost = true});
        EXPECT_FALSE(program.compiled) << line;
        ASSERT_THAT(program.findings, Not(testing::IsEmpty()));
        EXPECT_THAT(program.findings[0].message, Not(HasSubstr("the secret")));
    }
}

} // namespace
} // namespace kp
