#include "support/kpad_process.h"

#include <gtest/gtest.h>

namespace kp {
namespace {

TEST(FurtherSources, AreFoundInTheLayoutsThatCoursesUse) {
    const ScratchFolder folder;
    for (const char* name : {"homework/part", "utils/include/text", "cuda_common/include"})
        std::filesystem::create_directories(folder.path() / name);
    folder.write("cuda_common/include/base.cuh", "constexpr int base = 100;\n");
    folder.write("utils/include/text/text.h", "const char* greeting();\n");
    folder.write("utils/text.cpp", "const char* greeting() { return \"hello\"; }\n");
    folder.write(
        "homework/part/part.h",
        "int half(int);\nint times(int n, int by = 1);\ntemplate <class T> struct Task { T operator()(); };\n");
    folder.write("homework/part/halving.cpp", "#include <bit>\nint half(int n) { return n / std::bit_ceil(2u); }\n");
    folder.write("homework/times.cu", "int times(int n, int by = 1) { return n * by; }\n");
    folder.write("homework/task.cpp", R"(#include "part/part.h"
template <class T> T Task<T>::operator()() { return 7; }
template struct Task<int>;
)");
    folder.write("homework/main.cu", R"(#include "base.cuh"
#include "part/part.h"
#include "text/text.h"
#include <cstdio>
#include <thrust/version.h>
struct Twice : thrust::unary_function<int, int> {
    result_type operator()(int n) const { return 2 * n; }
};
int main() { printf("%s %d\n", greeting(), times(base) + half(40) + Twice()(Task<int>()())); }
)");
    const KpadResult result = runKpad(folder, "run homework/main.cu --device sim");
    EXPECT_EQ(result.output, "hello 134\n") << result.diagnostics;
    EXPECT_EQ(result.status, 0);
}

} // namespace
} // namespace kp
