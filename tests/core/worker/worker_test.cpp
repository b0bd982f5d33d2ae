#include "formats/data/npy.h"
#include "platform/child_process.h"
#include "support/input_error.h"
#include "support/scratch_folder.h"
#include "support/worker_requests.h"
#include "worker/channel.h"

#include <csignal>
#include <cstring>
#include <sys/socket.h>
#include <sys/wait.h>

namespace kp {
namespace {

using namespace requests;
using testing::ElementsAre;

class Worker : public testing::Test {
protected:
    void expectThatRunningWorks() {
        EXPECT_TRUE(client.run(requestFor(squares)).findings.empty());
        const std::vector<std::byte> bytes =
            client.cells({"out"}, {.rowLength = 3, .firstRow = 1, .rows = 1, .columns = 3}).bytes;
        std::array<int, 3> row{};
        ASSERT_EQ(bytes.size(), sizeof row);
        std::memcpy(row.data(), bytes.data(), sizeof row);
        EXPECT_THAT(row, ElementsAre(9, 16, 25));
    }

    void signalWorker(int signal) const {
        ASSERT_GT(client.processId(), 0); // 0 would reach the whole process group.
        ::kill(client.processId(), signal);
    }

    WorkerClient client{KPAD_PATH};
};

TEST_F(Worker, CompilesAsThisProcessDoes) {
    const CompileRequest request{.source =
                                     "struct P { float x[2]; };\n__global__ void k(P* p) { int unused; p->x[1] = N; }",
                                 .defines = {{"N", "3"}}};
    const Program here = compile(request);
    const Program there = client.compile(request);
    ASSERT_TRUE(there.compiled);
    EXPECT_EQ(there.optimisedPtx, here.optimisedPtx);
    EXPECT_EQ(there.cubin.size(), here.cubin.size());
    EXPECT_EQ(there.findings.at(0).message, here.findings.at(0).message);
    EXPECT_EQ(there.kernels.at(0).parameters.at(0).type.target().fields.at(0).type.name, "float[2]");
    EXPECT_EQ(client.devices().devices.back().id, simulatorProfiles().back().id);
}

/// Nobody reads the spare's channel, so nothing may pile up in it.
TEST_F(Worker, CompilesAndRunsInTurnWithoutEnd) {
    const RunRequest run = requestFor(squares);
    const CompileRequest refusedAtOnce{.source = "#include \"/absolute.h\""};
    for (int turn = 0; turn < 200; ++turn) {
        ASSERT_FALSE(client.compile(refusedAtOnce).compiled);
        ASSERT_TRUE(client.run(run).findings.empty());
    }
}

TEST_F(Worker, KeepsTheBuffersOfItsLastRun) {
    EXPECT_THAT([&] { client.cells({"out"}, {}); }, isRefusedWith("no run"));
    EXPECT_EQ(client.run(requestFor(squares)).output, "caf\xE9\n");
    const Picture picture = client.picture({"out"}, {{.rowLength = 3, .rows = 2, .columns = 3}, 0, 3, 1});
    EXPECT_THAT(picture.values, ElementsAre(4.5, 8.5, 14.5));

    const ScratchFolder folder;
    client.save({"out"}, folder.pathOf("out.npy"));
    EXPECT_EQ(readNpy(folder.read("out.npy")).at(5).integer(), 25);
}

TEST_F(Worker, PassesErrorsOnAndLives) {
    expectThatRunningWorks();
    const int id = client.processId();
    EXPECT_THAT([&] { client.cells({"other"}, {}); }, isRefusedWith("other"));
    EXPECT_THROW(client.compile({.computeCapability = 30, .forGpu = true}), Unavailable);
    EXPECT_EQ(client.processId(), id);
}

TEST_F(Worker, StopEndsARunAndOnlyThatOne) {
    try {
        EXPECT_TRUE(client.run(requestFor(endless), [&](const Progress&) { client.stop(); }).stopped);
    } catch (const WorkerLost& lost) {
        // On a machine too busy for it to answer in time.
        EXPECT_TRUE(lost.wasStopped);
    }
    client.stop();
    expectThatRunningWorks();
}

TEST_F(Worker, StopKillsOneThatDoesNotAnswer) {
    int frozen = 0;
    const auto freezeAndStop = [&](const Progress&) {
        if (std::exchange(frozen, client.processId()) != 0)
            return;
        signalWorker(SIGSTOP);
        ::waitpid(frozen, nullptr, WUNTRACED);
        client.stop();
    };
    EXPECT_THAT([&] { client.run(requestFor(endless), freezeAndStop); }, losesItsWorker(true));
    EXPECT_NE(::kill(frozen, 0), 0);
    expectThatRunningWorks();
}

TEST_F(Worker, ACrashIsReportedAndTheNextRunWorks) {
    const auto crash = [&](const Progress&) { signalWorker(SIGKILL); };
    EXPECT_THAT([&] { client.run(requestFor(endless), crash); }, losesItsWorker(false, "signal 9"));
    expectThatRunningWorks();
}

TEST_F(Worker, OneThatDiedWhileIdleIsReplacedSilently) {
    expectThatRunningWorks();
    signalWorker(SIGKILL);
    expectThatRunningWorks();
    signalWorker(SIGKILL);
    EXPECT_THAT([&] { client.cells({"out"}, {}); }, losesItsWorker(false));
}

TEST(WorkerProgram, AMissingOrForeignOneIsNamed) {
    const ScratchFolder folder;
    EXPECT_THAT([&] { WorkerClient(folder.pathOf("absent")).devices(); }, losesItsWorker(false, "absent"));
    const std::string old = folder.write("old", "#!/bin/sh\necho 'Kernelpad 0.0.1, protocol 0'\nexec cat >/dev/null\n");
    std::filesystem::permissions(old, std::filesystem::perms::owner_all);
    EXPECT_THAT([&] { WorkerClient(old).devices(); }, losesItsWorker(false, "protocol 0"));
}

TEST(WorkerProgram, EndsWhenItsInputClosesInsideARun) {
    const ChildProcess child(KPAD_PATH, {"serve"});
    worker::Channel channel(child.channel(), child.channel());
    channel.send(7, requestFor(endless));
    while (const std::optional<worker::Envelope> reply = channel.receive()) {
        EXPECT_EQ(reply->id, 7);
        ASSERT_FALSE(std::holds_alternative<Report>(reply->message) ||
                     std::holds_alternative<worker::Failure>(reply->message));
        if (std::holds_alternative<Progress>(reply->message))
            ::shutdown(child.channel().number(), SHUT_WR);
    }
    EXPECT_EQ(child.describeEnd(), "exited with status 0");
}

TEST(WorkerMessages, ACutOffOneIsRefusedWhereverItIsCut) {
    const RunRequest request = requestFor(squares);
    const worker::EncodedMessage whole = worker::encode(request);
    EXPECT_EQ(std::get<RunRequest>(worker::decode(whole)).setup, request.setup);
    worker::EncodedMessage cut = whole;
    cut.raw.pop_back();
    EXPECT_THROW(worker::decode(cut), worker::ProtocolError);
    for (cut = whole; !cut.structure.empty();) {
        cut.structure.pop_back();
        EXPECT_THROW(worker::decode(cut), worker::ProtocolError);
    }
}

} // namespace
} // namespace kp
