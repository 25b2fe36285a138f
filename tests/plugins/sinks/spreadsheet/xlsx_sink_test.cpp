#include "support/pipelines.hpp"

namespace knockon::test {
namespace {

std::string read_part(const Workspace& workspace, std::string_view part) {
    return workspace.run_checked(fmt::format("unzip -p a.xlsx xl/{}.xml", part)).stdout_text;
}

auto has_text_cell(std::string_view cell, std::string_view xml) {
    return contains_substring(fmt::format(R"(<c r="{}" t="inlineStr"><is><t>{}</t>)", cell, xml));
}

}  // namespace

TEST_CASE("xlsx_sink writes dates, numbers and booleans as such, below a frozen header") {
    const Workspace workspace;
    workspace.write_text("a.xlsx", run_sink("outliers", R"(
        {"case": "007", "from": "A", "to": "B", "start": "1899-01-01T00:00:00Z",
         "end": "2021-01-07T18:00:00Z", "score": 6.5, "id": 1234567890123456789, "ok": true})",
                                            "xlsx_sink", "a.xlsx"));
    const std::string sheet = read_part(workspace, "worksheets/sheet1");
    CHECK_THAT(sheet, contains_substring(R"(<pane ySplit="1" topLeftCell="A2")") &&
                          contains_substring(R"(state="frozen")"));
    CHECK_THAT(sheet, has_text_cell("A2", "007") && has_text_cell("D2", "1899-01-01T00:00:00Z") &&
                          has_text_cell("I2", "1234567890123456789"));
    CHECK_THAT(sheet, contains_substring(R"(<c r="E2" s="2"><v>44203.75</v>)") &&
                          contains_substring(R"(<c r="F2"><v>6.5</v>)") &&
                          contains_substring(R"(<c r="J2" t="b"><v>1</v>)"));
    CHECK_THAT(read_part(workspace, "styles"), contains_substring("yyyy-mm-dd hh:mm:ss"));
    CHECK_THAT(workspace.run_checked("unzip -p a.xlsx docProps/core.xml").stdout_text,
               contains_substring("2000-01-01T00:00:00Z"));
}

TEST_CASE("xlsx_sink keeps text as text, and counts what exceeds a cell") {
    const Json row{{"a", "=1+1"},
                   {"b", "<r>&</r>"},
                   {"c", std::string{"_x0041_\0\r\uFFFF", 12}},
                   {"d", std::string(32'766, 'x') + "😀"}};
    const Workspace workspace;
    write_sink_pipeline(workspace, "table", row.dump(), "xlsx_sink", "a.xlsx");
    CHECK_THAT(workspace.run_checked("knockon run rows.toml -o .").stderr_text,
               contains_substring("32,767 characters: 1"));
    CHECK_THAT(read_part(workspace, "worksheets/sheet1"),
               has_text_cell("A2", "=1+1") && has_text_cell("B2", "&lt;r&gt;&amp;&lt;/r&gt;") &&
                   has_text_cell("C2", "_x005F_x0041__x0000__x000D__xFFFF_") &&
                   has_text_cell("D2", std::string(32'766, 'x')));
}

TEST_CASE("each input of xlsx_sink is a sheet with a valid, unique name") {
    const Workspace workspace;
    std::string pipeline = R"([stages]
        log = { type = "simulate", cases = 3 }
        out = { type = "xlsx_sink", inputs = ["t0", "t1", "t2", "t3", "log"], path = "a.xlsx" })";
    for (int index = 0;
         const char* title : {"Café", "CAFÉ", "History", "a/b: 56789012345678901234567890123"}) {
        pipeline += fmt::format(R"(
            t{} = {{ type = "rows_source", data_type = "table", rows = "[]", header = '{}' }})",
                                index++, Json{{"title", title}}.dump());
    }
    workspace.write_text("p.toml", pipeline);
    workspace.run_checked("knockon run p.toml -o .");
    const std::string workbook = read_part(workspace, "workbook");
    for (int id = 1; const char* name : {"Café", "CAFÉ (2)", "History (2)",
                                         "a b  56789012345678901234567890", "log"}) {
        CHECK_THAT(workbook, contains_substring(fmt::format(R"("{}" sheetId="{}")", name, id++)));
    }
}

TEST_CASE("rows beyond Excel's limit continue on another sheet") {
    const Workspace workspace;
    write_sink_pipeline(workspace, "table", "", "xlsx_sink", "a.xlsx");
    const CommandResult run = workspace.run_checked(R"(
        { yes '{"a":true}' | head -n 1048575; echo '{"a":false}'; } >rows.json
        knockon run rows.toml -o .)");
    CHECK_THAT(run.stderr_text, contains_substring(R"x(continues on the sheet "log (2)")x"));
    CHECK_THAT(workspace.run_shell("unzip -p a.xlsx '*/sheet1.xml' | head -c 500").stdout_text,
               contains_substring(R"(<dimension ref="A1:A1048576"/>)"));
    CHECK_THAT(read_part(workspace, "worksheets/sheet2"),
               contains_substring("<t>a</t>") && contains_substring(R"(ref="A1:A2")") &&
                   contains_substring(R"(<c r="A2" t="b"><v>0</v>)"));
}

}  // namespace knockon::test
