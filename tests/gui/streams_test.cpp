#include "results/messages_pane.h"
#include "results/streams_view.h"
#include "window_test.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QTabBar>

namespace kp::gui {
namespace {

constexpr const char* racing = R"(__global__ void produce(int* a) { a[threadIdx.x] = 1; }
__global__ void consume(const int* a, int* b) { b[threadIdx.x] = a[threadIdx.x]; }
int main() {
    int *a, *b, h[32];
    cudaMalloc(&a, sizeof h);
    cudaMalloc(&b, sizeof h);
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    produce<<<1, 32, 0, first>>>(a);
    consume<<<1, 32, 0, second>>>(a, b);
    cudaMemcpy(h, b, sizeof h, cudaMemcpyDeviceToHost);
}
//| format = 1
//| program = true
)";

using Streams = WindowTest;

TEST_F(Streams, ShowTheRaceAndLeadToItsLines) {
    load(racing);
    run();
    QTabBar& tabs = *window->findChild<MessagesPane*>()->tabs();
    int page = 0;
    while (page < tabs.count() && tabs.tabText(page) != "Streams •")
        ++page;
    ASSERT_TRUE(tabs.isTabVisible(page));
    tabs.setCurrentIndex(page);
    EXPECT_EQ(textOf("streamStep"), "second: consume (line 11) · races with produce (line 10) for a");

    auto& view = find<StreamsView>("streams");
    const QPointF onCopy = view.boxOf(2).center();
    QMouseEvent click(QEvent::MouseButtonPress, onCopy, onCopy, Qt::LeftButton, Qt::LeftButton, {});
    QCoreApplication::sendEvent(view.viewport(), &click);
    EXPECT_TRUE(contains(textOf("streamStep"), "waits for produce (line 10) and consume (line 11)"));
    int row = 0;
    int column = 0;
    source().getCursorPosition(&row, &column);
    EXPECT_EQ(row + 1, 12);

    loadSample("Vector add");
    run();
    EXPECT_FALSE(tabs.isTabVisible(page));
}

} // namespace
} // namespace kp::gui
