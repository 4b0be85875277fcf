// Generated from the Python types by .ci/state-types.

export type Sent = State | Story | Standings | View | LetterView | LetterNow | LetterDesk | FamilyView | FamilyNow;

export interface State {
  edits: string;
  demo: boolean;
  problem: string | null;
  setup: Choices;
  cards: string[];
  naming: string;
  has_a_box: boolean;
  shelf_version: string;
  seats: number[][];
  trial: number | null;
  history: number;
  claimed: string[];
  has_voice: boolean;
  camera: Camera;
  match: Match | null;
  revision: number;
  me: Me;
  speaks: boolean;
}
/**
 * Those of the set-up.
 */
export interface Choices {
  game: string;
  rules: string;
  players: string[];
  deck: string | null;
  seats: number[][];
  options: {
    [k: string]: unknown;
  };
}
export interface Camera {
  name: string;
  status: string;
  advice: string[];
  pictures: number;
  blinded: number[];
  picture: string;
  ready: boolean;
}
export interface Match {
  game: string;
  rules: string;
  options: {
    [k: string]: unknown;
  };
  members: number | null;
  players: string[];
  looks: Look[];
  seated: number[];
  scores: number[];
  winners: number[];
  goal: number | null;
  at_goal: number[];
  round: Round | null;
  questions: Question[];
  id: number;
  version: string;
  policeman: Policeman | null;
  can_reveal: boolean;
  revealed: number[];
  phase: string;
  moves: string[];
  can_undo: boolean;
  notes: string[];
  paused: boolean;
  events: number;
  recent: Shown[];
  repairs: Repair[];
  hint: string | null;
}
export interface Look {
  avatar: number;
  colour: number;
}
/**
 * Each game adds its view of the table.
 */
export interface Round {
  now: Now;
  number: number;
  over: boolean;
  abandoned: boolean;
  starters: number[];
  started: boolean;
  winners: number[] | null;
  last_winners: number[] | null;
  why: string[];
  decisive: string[];
  dealt_out: boolean;
  calls: Call[];
  slips: Slip[];
  asked: number[];
  reminders: string[];
  check: Check | null;
}
/**
 * Each game adds fields of its own.
 */
export interface Now {
  out: number[];
  maybe_out: number[];
  next: Step[];
  turn: number | null;
  doubts: Doubt[];
  in_doubt: boolean;
}
export interface Step {
  player: number;
  does: string;
}
export interface Doubt {
  id: string;
  line: number;
  player: number | null;
  text: string;
  answers: string[];
  pressing: boolean;
}
/**
 * While it has a `doubt`, the table is sent nothing that names anybody.
 */
export interface Call {
  about: string;
  before: string;
  doubt: string | null;
  unanswered: number[];
  skipped: number | null;
  round: number;
  over: boolean;
  holds: boolean;
  recent: boolean;
  evidence: Shown[];
  undone: Shown[];
  rule?: string;
  players?: number[];
  text?: string;
  confirmed?: boolean;
  ruling?: string | null;
}
/**
 * An entry of the record.
 */
export interface Shown {
  id: string;
  line: number;
  event: Play;
  picture: string | null;
}
export interface Play {
  event: string;
  t?: number;
  source?: string;
  player?: number;
  by?: number;
  winners?: number[];
  spy?: number;
  opens?: boolean;
  card?: string;
  target?: number;
  given?: boolean;
  lucky?: boolean;
  as?: string;
  guess?: string;
  unsure?: boolean;
  stayed_in?: boolean;
  contested?: boolean;
  line?: number;
  out?: boolean;
  players?: number[];
  abandoned?: boolean;
  family?: string;
  cards?: string[];
  tapped?: boolean;
  drawn?: boolean;
  held?: boolean;
  disputed?: boolean;
  counts_for?: number;
  settled?: boolean;
  choice?: string;
  from_fault?: boolean;
  stands?: boolean;
}
/**
 * A call at a gentle table: its cards, what to do, and nobody's name.
 */
export interface Slip {
  about: string;
  text: string;
  evidence: Shown[];
  taken_back: boolean;
}
export interface Check {
  id: string;
  line: number;
  recent: boolean;
  outcome: string;
  waiting: number[];
  on_their_word: number[];
}
export interface Question {
  round: number;
  after: string | null;
  choices: Choice[];
  to_show: number[];
  contested: Shown[];
}
export interface Choice {
  winners: number[];
  spy: number | null;
}
export interface Policeman {
  name: string;
  playing: boolean;
}
export interface Repair {
  id: string;
  text: string;
}
/**
 * What one phone is sent and no other.
 */
export interface Me {
  role: string | null;
  hands: {
    [k: string]: Held;
  };
  desk?: Desk;
  calls?: Call[];
  let_go?: string | null;
  owes?: string | null;
  asked?: OwnersQuestion | null;
}
export interface Held {
  cards: string[];
  passed: boolean;
  warning: string | null;
}
/**
 * Each game may add fields of its own.
 */
export interface Desk {
  hands: {
    [k: string]: (string | null)[];
  };
}
export interface OwnersQuestion {
  about: string;
  readings: PassedCard[];
}
export interface PassedCard {
  id: string;
  card: string;
}
/**
 * A round's lines, outcome and calls, for the timeline and the recap.
 */
export interface Story {
  start: number;
  line: number;
  seated: number[];
  winners: number[] | null;
  points: {
    [k: string]: number;
  };
  calls: {
    [k: string]: string;
  };
  why?: Reason[];
}
export interface Reason {
  key: string;
  text: string;
}
export interface Standings {
  players: Standing[];
  head_to_head: HeadToHead[];
  regulars: Regular[];
  known: number;
}
export interface Standing {
  name: string;
  game: string;
  played: number;
  won: number;
}
export interface HeadToHead {
  name: string;
  other: string;
  game: string;
  won: number;
  lost: number;
}
export interface Regular {
  name: string;
  look: Look;
  played: boolean;
  met: string[];
  merged: Merged[];
}
export interface Merged {
  id: string;
  name: string;
}
/**
 * What lies on the table, for every phone. Each game adds its cards.
 */
export interface View {
  challengeable: number[];
  to_show: number[];
  first_draw: boolean;
}
export interface LetterView {
  challengeable: number[];
  to_show: number[];
  first_draw: boolean;
  kinds: Kind[];
  piles: Laid[][];
  aside: Laid[];
  unseen: {
    [k: string]: number;
  };
}
export interface Kind {
  name: string;
  value: number;
  copies: number;
  effect: string;
  aim: string;
}
export interface Laid {
  card: string | null;
  line: number;
}
/**
 * A field is None where the readings disagree.
 */
export interface LetterNow {
  protected: number[];
  pile: number | null;
  laid_as: string | null;
  played: string | null;
  target: number | null;
  redrew: number | null;
  halfway: number | null;
  aim: Aim | null;
  verdict: Guessed | null;
}
/**
 * What is yet to be told of the play at this line.
 */
export interface Aim {
  line: number;
  targets: number[];
  guess: boolean;
}
export interface Guessed {
  line: number;
  target: number | null;
  guess: string | null;
  hit: boolean;
}
export interface LetterDesk {
  hands: {
    [k: string]: (string | null)[];
  };
  step: DeskStep;
  possible: string[];
}
export interface DeskStep {
  kind: string;
  players: number[];
  others?: number[];
  dealt?: boolean;
  may_deny?: boolean;
  aim?: Aim;
}
export interface FamilyView {
  challengeable: number[];
  to_show: number[];
  first_draw: boolean;
  down: {
    [k: string]: Down;
  };
  standing: number[];
  dealt: number | null;
  pile_empty: boolean;
  provisional: boolean;
}
export interface Down {
  player: number;
  checked: boolean;
  seen: boolean;
  line: number;
}
export interface FamilyNow {
  over: boolean;
  pile: number | null;
  may_be_asked: number[];
  must_draw: number[];
  lucky: number | null;
}
