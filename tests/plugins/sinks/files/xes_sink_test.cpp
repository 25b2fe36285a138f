#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

TEST_CASE("declarations and attributes of every level pass through a filter into XES") {
    const Workspace workspace;
    workspace.write_text("in.xes", R"(<log>
      <extension name="Cost" prefix="cost" uri="urn:cost"/>
      <global><int key="n" value="0"/></global>
      <classifier name="Activity" keys="concept:name"/>
      <string key="source" value="ERP"><int key="version" value="2"/></string>
      <trace><string key="concept:name" value="gone"/></trace>
      <trace>
        <string key="concept:name" value="1"/>
        <list key="tags"><string key="tag" value="a&amp;b"/></list>
        <event>
          <string key="concept:name" value="A"><string key="de" value="Ä"/></string>
          <date key="time:timestamp" value="2021-01-07T12:35:00+01:00"/>
          <int key="n" value="5"/><id key="ref" value="7"/><container key="box"/>
          <float key="x" value="nan"/><string key="time" value=""/>
        </event>
      </trace></log>)");
    workspace.write_text("filter.toml", R"(
        stages.log = { type = "log_reader" }
        stages.some = { type = "case_filter", inputs = ["log"], without = { case = ["gone"] } }
        stages.xes = { type = "xes_sink", inputs = ["some"], path = "out.xes" })");
    workspace.run_checked(
        "knockon run filter.toml in.xes -o . && sed -i '1,6d; s/\\t/ /g' out.xes");
    CHECK(workspace.read_text("out.xes") ==
          R"( <extension name="Cost" prefix="cost" uri="urn:cost"/>
 <global scope="trace">
  <string key="concept:name" value="__INVALID__"/>
 </global>
 <global scope="event">
  <string key="concept:name" value="__INVALID__"/>
  <date key="time:timestamp" value="1970-01-01T00:00:00Z"/>
  <int key="n" value="0"/>
 </global>
 <classifier name="Activity" keys="concept:name"/>
 <string key="source" value="ERP"><int key="version" value="2"/></string>
 <trace>
  <string key="concept:name" value="1"/>
  <list key="tags"><values><string key="tag" value="a&amp;b"/></values></list>
  <event>
   <string key="concept:name" value="A"><string key="de" value="Ä"/></string>
   <date key="time:timestamp" value="2021-01-07T11:35:00Z"/>
   <container key="box"></container>
   <int key="n" value="5"/>
   <id key="ref" value="7"/>
   <string key="time" value=""/>
  </event>
 </trace>
</log>
)");
}

TEST_CASE("text from a table stays text in XES") {
    const Workspace workspace;
    workspace.write_text("in.csv",
                         "case,activity,time,a<b#nested\n1,A\x01,2021-01-07,</event><event>\n");
    const auto run =
        workspace.run_checked("knockon run convert in.csv -o . && xmllint --noout log.xes");
    CHECK_THAT(workspace.read_text("log.xes"),
               contains_substring(R"(key="a&lt;b#nested" value="&lt;/event&gt;&lt;event&gt;")") &&
                   contains_substring("A␁"));
    CHECK_THAT(run.stderr_text, contains_substring("written as symbols: 1"));
}

TEST_CASE("an attribute displaced from its role is retained") {
    const Workspace workspace;
    workspace.write_text("in.xes", R"(<log><trace><string key="concept:name" value="1"/><event>
        <string key="concept:name" value="A"/><string key="Task" value="B"/></event></trace></log>)");
    workspace.run_checked("knockon run convert in.xes -o . --activity Task");
    CHECK_THAT(workspace.read_text("log.xes"),
               contains_substring(R"("concept:name" value="B")") &&
                   contains_substring(R"("original:concept:name" value="A")") &&
                   contains_substring(R"("Task" value="B")") &&
                   !contains_substring("time:timestamp"));
}

TEST_CASE("a cleaned log gives the outliers that cleaning within the run gives") {
    const auto log = find_shared_file("data/logs/Helpdesk.xes.gz");
    if (!log) return;
    const Workspace workspace;
    workspace.run_checked("ln -s '" + log->string() + R"(' in.xes.gz &&
        knockon run clean in.xes.gz -o . && test -s removed.csv &&
        knockon run perrcas clean.xes -o later --no-pictures &&
        knockon run clean_perrcas in.xes.gz -o within --no-pictures)");
    CHECK_FALSE(workspace.read_json("later/outliers.json").empty());
    CHECK(workspace.read_text("later/outliers.json") ==
          workspace.read_text("within/outliers.json"));
}

}  // namespace
}  // namespace knockon::test
