#include "read_log.hpp"
#include "xlsx/cell_values.hpp"

namespace knockon::test {
namespace {

using log_readers::xlsx::NumberKind;

struct SheetSpec {
    std::string name;
    std::string rows;
    std::string state = "visible";
};

/// Styles: 0 general, 1 date and time, 2 date, 3 time. Shared strings: 0 to 2 are the header.
std::string make_workbook(const std::vector<SheetSpec>& sheets, std::string_view properties = "") {
    const Workspace workspace;
    workspace.run_checked("mkdir -p _rels xl/_rels");
    const auto format_link = [](std::string_view id, std::string_view type, std::string_view part) {
        return fmt::format(R"(<Relationship Id="{}" Type="urn:x/{}" Target="{}"/>)", id, type,
                           part);
    };
    std::string links = format_link("a", "styles", "styles.xml") +
                        format_link("b", "sharedStrings", "/xl/strings.xml");
    std::string list;
    for (const auto& [name, rows, state] : sheets) {
        links += format_link(name, "worksheet", name + ".xml");
        list += fmt::format(R"(<x:sheet name="{0}" r:id="{0}" state="{1}"/>)", name, state);
        workspace.write_text("xl/" + name + ".xml",
                             "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    }
    workspace.write_text("[Content_Types].xml", "<Types/>");
    workspace.write_text("_rels/.rels", format_link("a", "officeDocument", "xl/book.xml"));
    workspace.write_text("xl/_rels/book.xml.rels", "<Relationships>" + links + "</Relationships>");
    workspace.write_text("xl/book.xml", fmt::format("<x:workbook><x:workbookPr {}/>{}</x:workbook>",
                                                    properties, list));
    workspace.write_text("xl/styles.xml", R"(<styleSheet>
        <numFmts><numFmt numFmtId="164" formatCode="DD\.MM\.YYYY\ HH:MM"/></numFmts>
        <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="21"/></cellXfs>
        <dxfs><dxf><numFmt numFmtId="164" formatCode="0"/></dxf></dxfs></styleSheet>)");
    workspace.write_text("xl/strings.xml", R"(<sst>
        <si><t>case</t></si><si><t>activity</t></si><si><t>time</t></si>
        <si><r><t>Pay, </t></r><r><t>"now"_x005F_x0041_</t></r><rPh><t>guide</t></rPh></si></sst>)");
    workspace.run_checked("zip -qr log.xlsx .");
    return workspace.read_text("log.xlsx");
}

const std::string header_cells =
    R"(<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c>)";

std::string format_text_cell(std::string_view text) {
    return fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", text);
}

std::string format_event_rows(std::string_view activity) {
    return fmt::format(R"(<row>{}</row><row><c><v>7</v></c>{}<c s="1"><v>44197.5</v></c></row>)",
                       header_cells, format_text_cell(activity));
}

TEST_CASE("a workbook's cells are read by value, below its title rows") {
    const std::string rows = fmt::format(
        R"(<row r="1">{}</row><row r="3"><c r="A3" s="1"/>{}{}{}</row>
        <row r="4"><c r="B4"><v>1.2345678901E+10</v></c><c t="s"><v>3</v></c>
            <c s="1"><v>44197.569675925923</v></c><c><v>1.1000000000000001</v></c>
            <c t="b"><v>1</v></c></row>
        <row r="9"><c r="B9"><f>B4</f><v>12345678901</v></c><c t="str"><f>X()</f><v>B</v></c>
            <c t="d"><v>2021-01-02T08:00:00</v></c><c t="e"><v>#N/A</v></c></row>)",
        format_text_cell("Report"), header_cells, format_text_cell("cost"), format_text_cell("ok"));
    CHECK(read_log("log.xlsx", make_workbook({{"Log", rows}}), "--timezone Europe/Berlin").traces ==
          Json::parse(R"([{"case": "12345678901", "events": [
              {"activity": "Pay, \"now\"_x0041_", "time": "2021-01-01T12:40:20Z", "cost": 1.1,
               "ok": true},
              {"activity": "B", "time": "2021-01-02T07:00:00Z"}]}])"));
}

TEST_CASE("a workbook's dates follow its date system, and join a column of times") {
    CHECK(read_log("log.xlsx", make_workbook({{"Log", format_event_rows("A")}}, R"(date1904="1")"))
              .format_events() == Lines{"7 A 2025-01-02T12:00:00Z"});
    const std::string rows = fmt::format(
        R"(<row>{}{}</row><row><c><v>7</v></c>{}<c s="3"><v>0.75</v></c><c s="2"><v>44197</v></c>
        </row>)",
        header_cells, format_text_cell("date"), format_text_cell("A"));
    CHECK(read_log("log.xlsx", make_workbook({{"Log", rows}})).format_events() ==
          Lines{"7 A 2021-01-01T18:00:00Z"});
}

TEST_CASE("the visible sheet with events is selected, and several require the option sheet") {
    std::vector<SheetSpec> sheets{{"Notes", "<row>" + format_text_cell("Hello") + "</row>"},
                                  {"Empty", ""},
                                  {"Old", format_event_rows("Z"), "hidden"},
                                  {"Q1", format_event_rows("A")}};
    CHECK(read_log("log.xlsx", make_workbook(sheets)).format_events() ==
          Lines{"7 A 2021-01-01T12:00:00Z"});
    sheets.push_back({"Q2", format_event_rows("B")});
    const std::string workbook = make_workbook(sheets);
    CHECK_THAT(get_read_error("log.xlsx", workbook, "", 2),
               contains_substring(R"(several sheets with events: "Q1", "Q2")"));
    CHECK(read_log("log.xlsx", workbook, "--set log.sheet=Old").format_events() ==
          Lines{"7 Z 2021-01-01T12:00:00Z"});
    CHECK(read_log("log.xlsx", workbook, "--set 'log.sheet=Q*'").format_events() ==
          Lines{"7 A 2021-01-01T12:00:00Z", "7 B 2021-01-01T12:00:00Z"});
}

TEST_CASE("an error in a workbook names the sheet and row, or the invalid part") {
    const auto get_error = [](const std::string& row) {
        return get_read_error("log.xlsx", make_workbook({{"Log", format_event_rows("A") + row}}));
    };
    CHECK_THAT(get_error(R"(<row r="40"><c><v>8</v></c></row>)"),
               contains_substring("log.xlsx[Log]:40: "));
    CHECK_THAT(get_error(R"(<row><c t="s"><v>4</v></c></row>)"),
               contains_substring(R"(the shared string "4")"));
    CHECK_THAT(get_error(R"(<row r="9999999999"/>)"), contains_substring("out of range"));
    CHECK_THAT(get_error("<row>"), contains_substring("log.xlsx/xl/Log.xml: the workbook is"));
}

TEST_CASE("number formats are classified by what they display") {
    using log_readers::xlsx::classify_format_code;
    CHECK(classify_format_code("General") == NumberKind::number);
    CHECK(classify_format_code(R"([Red]0.0 "days";[Blue]\d)") == NumberKind::number);
    CHECK(classify_format_code("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy") == NumberKind::date);
    CHECK(classify_format_code("yyyy-mm-dd h:mm:ss.000") == NumberKind::date_time);
    CHECK(classify_format_code("[$-409]h:mm\\ AM/PM;@") == NumberKind::time);
    CHECK(classify_format_code("[hh]:mm") == NumberKind::duration);
}

TEST_CASE("day counts are converted around the leap day that 1900 did not have") {
    using log_readers::xlsx::format_number_cell;
    CHECK(format_number_cell("59", NumberKind::date, {}) == "1900-02-28");
    CHECK(format_number_cell("61", NumberKind::date, {}) == "1900-03-01");
    CHECK(format_number_cell("1.5", NumberKind::duration, {}) == "36:00:00");
    CHECK(format_number_cell("44197.5", NumberKind::time, {}) == "2021-01-01T12:00:00");
    CHECK(format_number_cell("0.5", NumberKind::date_time, {true, true}) == "1462.5");
}

}  // namespace
}  // namespace knockon::test
