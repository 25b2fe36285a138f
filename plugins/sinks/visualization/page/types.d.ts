// The data that ../report/ embeds in the page, and the types that model.js derives from it. Times
// are seconds since 1970 in UTC, and durations are seconds. A `…_count` beside an array is the
// array's length before truncation. An occurrence is one case's traversal of a segment.

type Pair = [number, number];

interface Figure {
  title: string;
  size: Pair;
  nodes: FigureNode[];
  edges: FigureEdge[];
}

/** `index` refers to the nodes, or edges, of the figure's owner. */
interface FigureNode {
  index: number;
  label: string;
  shape: string;
  centre: Pair;
  size: Pair;
}

interface FigureEdge {
  index: number;
  label: string;
  weight: number | null;
  points: Pair[];
  tip: Pair;
  label_position?: Pair;
}

type NullableNumber = number | null;
type RawOutlier = [
  caseIndex: number,
  start: number,
  duration: number,
  excess: NullableNumber,
  baseline: NullableNumber,
  score: NullableNumber,
  resource: string | null,
];
type RawOccurrence = [caseIndex: number, segment: number, start: number, duration: number];
type GraphEdge = [source: number, target: number, support: NullableNumber, lag: NullableNumber];

interface GraphNode {
  index: number;
  segment: number;
  outlier_count: number;
  case_count?: number;
  excess?: number;
}

interface CascadeNode extends GraphNode {
  onset: number;
  outliers: RawOutlier[];
  /** Start and duration of a sample of the `total` occurrences in the cascade's `focus`. */
  sample?: { total: number; occurrences: Pair[] };
}

interface SegmentGraph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  node_count: number;
  edge_count: number;
  figure?: Figure;
}

interface Cascade extends SegmentGraph {
  key: string;
  start: number;
  end: number;
  /** The initial time range of the spectrum, which the samples cover. */
  focus: Pair;
  outlier_count: number;
  case_count: number;
  excess?: number;
  nodes: CascadeNode[];
}

/** The root row of a finding, or of a pattern. */
interface FindingFields {
  id?: number;
  kind?: string;
  title?: string;
  text?: string;
  occurrences?: number;
  cases?: number;
  excess?: number;
  origin?: number;
  expected?: number;
  p_value?: number;
  /** JSON text. */
  cause?: string;
}

interface Suspect {
  node: number;
  attribute: string;
  value: string;
  share: number;
  usual_share: number;
}

interface RawFinding extends SegmentGraph {
  fields: FindingFields;
  members: string[];
  member_count: number;
  suspects?: Suspect[];
}

interface SegmentCounter {
  segment: number;
  occurrence_count: number;
  outlier_count: number;
  mean_duration: number;
}

type Cell = string | number | boolean | null | undefined;

interface InputTable {
  name: string;
  title?: string;
  row_count: number;
  /** It describes the log before a filter that the analysis follows. */
  is_unfiltered: boolean;
  columns: { name: string; type: string; is_attribute: boolean; values: Cell[] }[];
  removals?: { removed: string; reason: string; activity: string; rows: number; events: number }[];
  removal_count?: number;
}

interface Sides {
  left: boolean;
  right: boolean;
}

interface Match {
  left_id?: number;
  right_id?: number;
  similarity: number;
  /** In the order of the figure's nodes and edges. */
  nodes: Sides[];
  edges: Sides[];
  figure: Figure;
}

interface ComparedPair {
  left: string;
  right: string;
  agreement?: number;
  overlaps: { of: string; shared: number; only_left: number; only_right: number }[];
  matches: Match[];
  match_count: number;
}

interface Comparison {
  of: string;
  summary: string;
  sides: Record<string, Cell>[];
  pairs: ComparedPair[];
}

interface Data {
  title: string;
  version: string;
  pipeline: string;
  live: boolean;
  now?: number;
  notes: { stage: string; text: string }[];
  /** What each upstream filter removed. */
  filters: { stage: string; cases: number; events: number }[];
  /** The columns whose values the pipeline text lists. */
  filter_columns: string[];
  totals: Partial<
    Record<
      "cases" | "events" | "segments" | "outliers" | "cascades" | "standalone" | "patterns",
      number
    >
  >;
  period?: Pair;
  working_hours: Pair[];
  working_day?: number;
  summary?: string;
  findings: RawFinding[];
  finding_count: number;
  cascades: Cascade[];
  top_outliers?: { segment: number; outliers: RawOutlier[] }[];
  active_counts: Pair[];
  map?: {
    activity_count: number;
    segment_count: number;
    drawn: SegmentCounter[];
    listed: SegmentCounter[];
    figure: Figure;
  };
  occurrences: RawOccurrence[];
  occurrences_complete: boolean;
  tables: InputTable[];
  diagrams: { figure: Figure }[];
  diagram_count: number;
  comparisons: Comparison[];
  segments: Pair[];
  activities: string[];
  cases: string[];
}

/** A finding, or a pattern that is presented as one. */
interface Finding extends SegmentGraph {
  member_count: number;
  number: number;
  kind: string;
  causeKind?: string;
  title: string;
  text: string;
  occurrenceCount: number;
  case_count: number;
  excess?: number;
  origin?: GraphNode;
  expected?: number;
  pValue?: number;
  suspects: Suspect[];
  cascades: Cascade[];
}

interface Outlier {
  caseId: string;
  segment: number;
  start: number;
  end: number;
  excess: NullableNumber;
  baseline: NullableNumber;
  score: NullableNumber;
  resource: string | null;
  cascade?: Cascade;
}

interface Occurrence {
  segment: number;
  start: number;
  end: number;
}

/** `duration` is elapsed time; `working_time` excludes non-working hours if there is a calendar. */
type ColumnKind = "text" | "count" | "number" | "share" | "time" | "duration" | "working_time";

interface Column<Row> {
  label: string;
  kind: ColumnKind;
  value: (row: Row) => Cell;
  /** Overrides the default formatting of the value. */
  render?: (row: Row) => Content;
  link?: (row: Row) => string | undefined;
}

type Content = Node | string | false | null | undefined | Content[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;
