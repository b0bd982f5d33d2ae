#include "formats/setup_comments.h"
#include "support/scratch_folder.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

namespace kp {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string failureOf(const fs::path& path, std::string_view bytes) {
    try {
        writeFileAtomically(path, bytes);
        return "";
    } catch (const FileError& error) {
        return error.what();
    }
}

TEST(SafeWriting, KeepsPermissionsAndLinksAndLeavesNoOtherFile) {
    const ScratchFolder folder;
    const std::string longName(255, 'a');
    fs::create_symlink(longName, folder.pathOf("link"));
    folder.write("link", "first");
    fs::permissions(folder.pathOf(longName), fs::perms(0750));
    folder.write("link", "second");
    EXPECT_TRUE(fs::is_symlink(folder.pathOf("link")));
    EXPECT_EQ(folder.read(longName), "second");
    EXPECT_EQ(fs::status(folder.pathOf(longName)).permissions(), fs::perms(0750));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(SafeWriting, AFileInAClosedFolderIsWrittenInPlaceUnlessTheDiskIsFull) {
    const ScratchFolder folder;
    const std::string path = folder.write("a.cu", "the old text");
    constexpr uid_t nobody = 65534;
    const bool isRoot = ::geteuid() == 0;
    fs::permissions(path, fs::perms(0666));
    fs::permissions(folder.path(), fs::perms(0555));
    if (isRoot && ::setresuid(nobody, nobody, 0) != 0)
        GTEST_SKIP() << "root may write anywhere, and cannot become another user here";
    rlimit before{};
    ::getrlimit(RLIMIT_FSIZE, &before);
    const rlimit full{20, before.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &full);
    const std::string failure = failureOf(path, std::string(30, 'x'));
    ::setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_THAT(failure, HasSubstr("too large"));
    EXPECT_EQ(folder.read("a.cu"), "the old text");
    EXPECT_EQ(failureOf(path, "new"), "");
    EXPECT_EQ(folder.read("a.cu"), "new");
    EXPECT_THAT(failureOf(folder.pathOf("b.cu"), "new"), HasSubstr("Permission denied"));
    EXPECT_TRUE(!isRoot || ::setresuid(0, 0, 0) == 0);
    fs::permissions(folder.path(), fs::perms(0700));
}

TEST(SafeWriting, CommentsFollowALaunchThatMovesAndOutliveTheirKey) {
    constexpr std::string_view text = "format = 1\ntitle = 'a' # gone\n"
                                      "# first\n[[launch]]\nkernel = 'a'\n"
                                      "[[launch]]\nkernel = 'b'\nargs = [ # one\n1, # two\n]\n";
    const ParsedSetup parsed = parseSetup(text);
    kp::Setup next = parsed.setup;
    next.title.clear();
    std::swap(next.launches[0], next.launches[1]);
    EXPECT_EQ(rewriteSetup(text, parsed, next), "format = 1\n\n[[launch]]\nkernel = \"b\"\n# two\nargs = [1]  # one\n"
                                                "\n# first\n[[launch]]\nkernel = \"a\"\n# gone\n");
}

} // namespace
} // namespace kp
