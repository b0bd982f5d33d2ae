#include "launch/fields.h"
#include "launch/launch_panel.h"
#include "window_test.h"

#include <QLabel>

namespace kp::gui {
namespace {

class Panel : public WindowTest {
protected:
    QString valueBeside(const QString& field) const { return find<ExpressionEdit>(field).value(); }
};

TEST_F(Panel, ABlockThatIsTooLargeIsExplainedAndFixedWithOneClick) {
    loadSample("2-D kernel");
    type("values.rows", "1024");
    type("values.cols", "1024");
    type("launch.0.grid.0", "2");
    type("launch.0.grid.1", "2");
    type("launch.0.block.0", "512");
    type("launch.0.block.1", "512");
    EXPECT_TRUE(contains(panelText(), "512 × 512 = 262,144 threads in a block; this device allows 1,024"));
    EXPECT_EQ(severityOf("launch.0.block.0"), "error");
    EXPECT_EQ(severityOf("launch.0.block.2"), "");
    EXPECT_EQ(severityOf("launch.0.grid.0"), "");
    EXPECT_EQ(textOf("fix"), "Use 32 × 32 with a 32 × 32 grid");

    click("fix");
    EXPECT_EQ(textOf("launch.0.block.1"), "32");
    EXPECT_EQ(severityOf("launch.0.block.0"), "");
    EXPECT_EQ(problems().join('\n'), "");
    run();
    EXPECT_EQ(cell(1023, 1000), "4046");
}

TEST_F(Panel, ShowsValuesThreadsWarpsAndIdleLanes) {
    loadSample("Vector add");
    EXPECT_EQ(valueBeside("launch.0.grid.0"), "4");
    EXPECT_TRUE(contains(textOf("facts:launch.0"), "1,024 threads · 8 warps a block · no idle lanes"));
    type("values.threads", "100");
    EXPECT_EQ(valueBeside("launch.0.grid.0"), "10");
    EXPECT_TRUE(contains(textOf("facts:launch.0"), "1,000 threads · 4 warps a block · 28 idle lanes"));
}

TEST_F(Panel, ChecksAgainstTheCompiledKernelAndTheChosenDevice) {
    loadSample("Vector add");
    retype(source(), "void add", "void __launch_bounds__(128) add");
    waitForCompile();
    EXPECT_EQ(severityOf("launch.0.block.0"), "error");
    click("fix");
    type("launch.0.shared", "60000");
    EXPECT_EQ(problems().join('\n'), "");

    pick("devicePicker", "755M");
    EXPECT_EQ(severityOf("launch.0.shared"), "error");
    click("deviceDetails");
    EXPECT_TRUE(contains(textOf("deviceLimits"), "2 GiB"));
    waitForCompile();
    EXPECT_TRUE(contains(textOf("deviceNote"), QString::fromStdString(tab->liveCheck.program().note)));
    type("launch.0.shared", "");
    type("values.n", "1 << 29");
    EXPECT_TRUE(contains(problems().join('\n'), "2 GiB"));
}

TEST_F(Panel, TheSetUpsDeviceAppliesUnlessTheUserChoseOne) {
    pick("devicePicker", "Auto:");
    type("device", "sim:gt755m");
    EXPECT_EQ(tab->devices.current().id, "sim:gt755m");
    pick("devicePicker", "T4");
    EXPECT_EQ(tab->devices.current().id, "sim:t4");
}

TEST_F(Panel, FitsTheGridToABuffer) {
    loadSample("Matrix multiply");
    type("launch.0.block.1", "8");
    choose("b[inner][cols]", "fit:launch.0");
    EXPECT_EQ(textOf("launch.0.grid.0"), "(cols + tile - 1) / tile");
    EXPECT_EQ(textOf("launch.0.grid.1"), "(inner + 7) / 8");
}

TEST_F(Panel, EditsAreUndoneAndRedoneAFieldAtATime) {
    loadSample("Vector add");
    const QString original = textOf("setupText");
    type("values.n", "12345");
    type("launch.0.block.0", "64");
    EXPECT_TRUE(contains(textOf("setupText"), "n = 12345"));
    press("Ctrl+Z");
    EXPECT_EQ(textOf("launch.0.block.0"), "threads");
    EXPECT_EQ(textOf("values.n"), "12345");
    press("Ctrl+Z");
    EXPECT_EQ(textOf("setupText"), original);
    EXPECT_FALSE(window->isWindowModified());
    press("Ctrl+Shift+Z");
    EXPECT_EQ(textOf("values.n"), "12345");
}

TEST_F(Panel, ArgumentsAreKeptAcrossEditsOfTheSignature) {
    loadSample("Vector add");
    type("launch.0.args.3", "n - 0");
    retype(source(), "int n)", "int* extra, int n");
    waitForCompile();
    EXPECT_EQ(textOf("launch.0.args.3"), "n - 0") << "a source that does not compile changes nothing";
    typeKeys(source(), ")");
    waitForCompile();
    EXPECT_EQ(textOf("launch.0.args.3"), "extra");
    EXPECT_EQ(textOf("launch.0.args.4"), "n - 0");
    EXPECT_EQ(textOf("buffers.extra.shape"), "n");
    run();
    EXPECT_EQ(problems().join('\n'), "");

    press("Ctrl+Z");
    waitForCompile();
    EXPECT_EQ(playground().launches.at(0).args.size(), 4U);
    EXPECT_EQ(textOf("launch.0.args.3"), "n - 0");
    EXPECT_EQ(problems().join('\n'), "");
}

TEST_F(Panel, AKernelTypedFromNothingGetsDefaultsThatShowAMissingGuard) {
    loadSample("Empty");
    EXPECT_EQ(problems().join('\n'), "");
    run();
    EXPECT_TRUE(contains(textOf("status"), "Nothing to run"));
    typeKeys(source(),
             "__global__ void twice(float* v, int w, int h) {\n"
             "v[(blockIdx.y * blockDim.y + threadIdx.y) * w + blockIdx.x * blockDim.x + threadIdx.x] *= 2;\n}");
    run();
    EXPECT_EQ(textOf("buffers.v.shape"), "h, w");
    EXPECT_EQ(valueBeside("buffers.v.shape"), "60 × 100");
    ASSERT_FALSE(problems().isEmpty());
    EXPECT_TRUE(contains(problems().front(), "Line 2: "));
    EXPECT_NE(annotationOf(source(), 1), "");
}

TEST_F(Panel, TextThatDoesNotParseIsKeptAndTurnsThePanelOff) {
    loadSample("Vector add");
    retype(setupText(), "n = 1000", "n = = 5");
    EXPECT_FALSE(widget("launch.0.block.0").isEnabled());
    EXPECT_TRUE(contains(panelText(), "Set-up tab"));
    EXPECT_TRUE(contains(problems().join('\n'), "Set-up line 3: "));
    EXPECT_NE(annotationOf(setupText(), 2), "");
    retype(setupText(), "= = 5", "= 5");
    EXPECT_TRUE(widget("launch.0.block.0").isEnabled());
    EXPECT_EQ(textOf("values.n"), "5");
}

TEST_F(Panel, AnyTextInAnyFieldLeavesThePanelUsable) {
    loadSample("Laplace solver (red/black SOR)");
    click("addDefines");
    click("addSymbols");
    click("addTextures");
    QStringList fields;
    for (const QLineEdit* field : widget("LaunchDock").findChildren<QLineEdit*>())
        fields += field->objectName();
    ASSERT_GT(fields.size(), 30);
    for (const QString& field : std::as_const(fields)) {
        for (const char* text : {"", "\"<b>'\\, (", "-1", "1e99"}) {
            type(field, text);
            ASSERT_TRUE(document().setupParses()) << field.toStdString() << " = " << text << "\n"
                                                  << document().setupText();
            EXPECT_EQ(textOf(field), text) << field.toStdString();
        }
        type(field, field.startsWith("name:") ? field.section('.', -1) : "1");
    }
    for (const QLabel* label : window->findChildren<QLabel*>()) {
        EXPECT_TRUE(label->text().isEmpty() || label->textFormat() == Qt::PlainText) << label->text().toStdString();
    }
}

TEST_F(Panel, AListTooLongForItsFieldSurvivesOtherEdits) {
    std::string list;
    for (int number = 0; number < 5000; ++number)
        list += std::to_string(number) + ",";
    load("__global__ void k(int* a) {}\n//| format = 1\n//| buffers.a = { type = 'int', shape = 5000, data = [" + list +
         "] }\n");
    EXPECT_TRUE(contains(textOf("buffers.a.data"), "Set-up tab"));
    type("buffers.a.data", "1");
    type("buffers.a.expect", "i");
    run();
    EXPECT_EQ(textOf("comparison"), "✓ Matches expect");
}

TEST_F(Panel, ANewBufferComesIntoViewAndAMissingArgumentIsFilledIn) {
    loadSample("Matrix multiply");
    click("addBuffers");
    EXPECT_TRUE(widget("name:buffers.data").hasFocus());
    waitUntil([this] { return !widget("name:buffers.data").visibleRegion().isEmpty(); }, "the new buffer");
    type("launch.0.args.2", "");
    EXPECT_EQ(severityOf("launch.0.args.2"), "error");
    click("complete:launch.0");
    EXPECT_EQ(textOf("launch.0.args.2"), "c");
}

TEST_F(Panel, RenamingFollowsThroughAndRefusesATakenName) {
    loadSample("Vector add");
    enter("name:buffers.a", "left");
    enter("name:values.n", "count");
    enter("name:buffers.b", "left");
    EXPECT_EQ(textOf("name:buffers.b"), "b");
    EXPECT_EQ(textOf("buffers.sum.expect"), "left[i] + b[i]");
    run();
    EXPECT_EQ(textOf("comparison"), "✓ Matches expect");
}

TEST_F(Panel, AShortcutTakesANameThatIsStillBeingTyped) {
    loadSample("Vector add");
    type("name:buffers.sum", "total");
    run();
    EXPECT_EQ(textOf("launch.0.args.2"), "total");
    EXPECT_TRUE(contains(widget("shownBuffer").property("currentText").toString(), "total"));
}

TEST_F(Panel, ClickingAProblemUnfoldsItsField) {
    type("loop.watch", "nothing");
    source().setFocus();
    ASSERT_FALSE(widget("loop.watch").isVisible());
    clickProblem(0);
    EXPECT_TRUE(widget("loop.watch").isVisible());
    EXPECT_TRUE(widget("loop.watch").hasFocus());
}

TEST_F(Panel, DefinesSymbolsLaunchesAndTheLoopNeedNoToml) {
    load("__constant__ int step[1];\n"
         "__global__ void advance(const int* from, int* to) { to[threadIdx.x] = from[threadIdx.x] + step[0]; }\n"
         "__global__ void scale(int* from) { from[threadIdx.x] *= TILE; }\n");
    click("addDefines");
    type("defines.TILE", "10");
    waitForCompile();
    const auto launchOf = [this](const QString& entry, const QString& kernel) {
        enter(entry + ".kernel", kernel);
        type(entry + ".grid.0", "1");
    };
    launchOf("launch.0", "advance");
    click("addLaunches");
    waitForCompile();
    launchOf("launch.1", "scale");
    choose("after the loop", "menu:launch.1");
    choose("Repeat with an index", "menu:launch.1");
    type("buffers.from.init", "i");

    type("buffers.stepData.data", "3");
    EXPECT_EQ(textOf("buffers.stepData.init"), "");
    dynamic_cast<LaunchPanel&>(*widget("LaunchDock").findChild<QScrollArea*>()).setOpenSections({"Loop"});
    type("loop.count", "5");
    click("addSwap");
    run();
    EXPECT_EQ(problems().join('\n'), "");
    EXPECT_EQ(cell(0, 2), "1700");
}

TEST_F(Panel, StructsTemplatesAndGroupsNeedNoToml) {
    load("struct Line { float slope; int2 start; };\n"
         "template <int Scale> __global__ void plot(Line line, float* out) {\n"
         "    out[threadIdx.x] += Scale * line.slope * threadIdx.x + line.start.y;\n}\n");
    EXPECT_TRUE(contains(panelText(), "plot is a template"));
    enter("launch.0.kernel", "plot<3>");
    waitForCompile();
    type("launch.0.grid.0", "1");
    type("buffers.out.init", "0");
    type("launch.0.args.0.slope", "0.5");
    type("launch.0.args.0.start.y", "100");
    choose("Put in a repeated group", "menu:launch.0");
    EXPECT_EQ(textOf("launch.0.launch.0.args.0.slope"), "0.5");
    run();
    EXPECT_EQ(problems().join('\n'), "");
    EXPECT_EQ(cell(0, 4), "212");
}

TEST_F(Panel, ATextureParameterGetsATextureThatCanBeEdited) {
    load("__global__ void copy(cudaTextureObject_t image, float* out) { out[0] = tex1Dfetch<float>(image, 1); }");
    EXPECT_EQ(textOf("launch.0.args.0"), "image");
    EXPECT_EQ(problems().join('\n'), "");
    pick("textures.image.address", "border");
    enter("name:textures.image", "heights");
    EXPECT_EQ(playground().textures.at(0).address, "border");
    EXPECT_EQ(textOf("launch.0.args.0"), "heights");
}

TEST_F(Panel, KnowsTheSourcesConstantsAndOffersToAddAValue) {
    load("#define TILE 16\nconstexpr int rows = TILE / 4;\n"
         "__global__ void k(int* a) { a[threadIdx.x] = blockDim.x + 0 * rows; }\n//| format = 1\n"
         "//| buffers.a = { type = 'int', shape = 'TILE * rows', init = 0 }\n"
         "//| launch = { kernel = 'k', grid = 1, block = 'TILE', args = ['a'] }\n");
    EXPECT_EQ(textOf("sourceConstants").simplified(), "From the source: TILE = 16, rows = 4");
    EXPECT_EQ(valueBeside("buffers.a.shape"), "64");
    retype(source(), "16", "32");
    run();
    EXPECT_EQ(cell(0, 0), "32");

    type("launch.0.grid.0", "blocks");
    EXPECT_EQ(textOf("fix"), "Add a value named blocks");
    click("fix");
    EXPECT_TRUE(widget("values.blocks").hasFocus());
    EXPECT_EQ(problems().join('\n'), "");
}

TEST_F(Panel, ManyLaunchesAreFoldedToALineEach) {
    std::string text =
        "__global__ void k(int* a, int n) {}\n//| format = 1\n//| buffers.a = { type = 'int', shape = 7 }\n";
    for (int number = 0; number < 5; ++number)
        text += "//| [[launch]]\n//| kernel = 'k'\n//| grid = [2, 3]\n//| block = '8 * 4'\n//| args = ['a', 7]\n";
    load(text);
    EXPECT_EQ(textOf("unfold:launch.4"), "k<<<2×3, 32>>>(a, 7)");
    EXPECT_FALSE(widget("name:buffers.a").visibleRegion().isEmpty());
    click("unfold:launch.1");
    EXPECT_TRUE(widget("launch.1.block.0").isVisible());
    type("launch.1.block.0", "2000");
    click("fold:launch.1");
    EXPECT_FALSE(widget("launch.1.block.0").isVisible());
    clickProblem(0);
    EXPECT_TRUE(widget("launch.1.block.0").hasFocus());
    EXPECT_FALSE(widget("launch.0.block.0").isVisible());
}

TEST_F(Panel, ManyBuffersAreShownWhenAskedFor) {
    std::string text = "//| format = 1\n";
    for (int number = 0; number < 25; ++number)
        text += "//| buffers.b" + std::to_string(number) + " = { type = 'int', shape = 7 }\n";
    load(text);
    EXPECT_FALSE(window->findChild<QWidget*>("buffers.b24.shape"));
    click("showAllBuffers");
    EXPECT_EQ(textOf("buffers.b24.shape"), "7");
}

} // namespace
} // namespace kp::gui
