// The shapes of what the computer sends. Nothing here runs.

/**
 * @typedef {{ event: string, player?: number, target?: number | null, card?: string, guess?: string | null,
 *   family?: string, given?: boolean, [more: string]: any }} Play
 * @typedef {{ id: string, line: number, event: Play, picture: string | null }} Entry
 * @typedef {{ about: string, before: string, doubt: string | null, skipped: number | null, recent: boolean,
 *   evidence: Entry[], undone?: Entry[], text?: string, players: number[], ruling?: string | null,
 *   holds?: boolean, unanswered: number[], round: number, over: boolean }} Call
 * @typedef {{ id: string, line: number, player: number | null, text: string, answers: string[],
 *   pressing: boolean }} Doubt
 * @typedef {{ line: number, targets: number[], guess: boolean }} Aim
 * @typedef {{ out: number[], maybe_out: number[], next: { player: number, does: string }[], turn: number | null,
 *   doubts: Doubt[], in_doubt: boolean, [ofItsGame: string]: any }} Now
 * @typedef {{ id: string, line: number, recent: boolean, outcome: string, waiting: number[],
 *   on_their_word: number[] }} Check
 * @typedef {{ number: number, over: boolean, abandoned: boolean, started: boolean, winners: number[] | null,
 *   last_winners: number[] | null, now: Now, calls: Call[], asked: number[], why: string[],
 *   reminders: string[], check: Check | null, challengeable: number[], to_show: number[],
 *   [ofItsGame: string]: any }} Round
 * @typedef {{ winners: number[], spy?: number }} Choice
 * @typedef {{ round: number, after: string | null, choices: Choice[], to_show: number[], contested: Entry[] }} Question
 * @typedef {{ id: number, game: string, rules: string, players: string[], seated: number[], scores: number[],
 *   winners: number[], goal: number | null, at_goal: number[], options?: Record<string, any>, members?: number,
 *   round: Round, questions: Question[], version: string, phase: string, moves: string[], can_undo: boolean,
 *   can_reveal: boolean, paused: boolean, events: number, recent: Entry[], notes: string[],
 *   repairs: { id: string, text: string }[], hint: string | null, looks: Look[],
 *   policeman: { name: string, playing: boolean } | null }} Match
 * @typedef {Record<string, (string | null)[]>} Hands
 * @typedef {{ kind: string, players: number[], others?: number[], dealt?: boolean, may_deny?: boolean,
 *   aim?: Aim }} Step
 * @typedef {{ role: string | null, hands: Record<string, { cards: string[], passed: boolean, warning: string | null }>,
 *   desk?: { hands: Hands, step: Step, possible: string[] }, calls?: Call[], let_go?: string | null, owes?: string | null,
 *   asked?: { about: string, readings: { id: string, card: string }[] } | null }} Me
 * @typedef {{ game: string, rules: string, players: string[], deck: string, seats: number[][], scores: number[],
 *   options: Record<string, any> }} Setup
 * @typedef {{ edits: string, demo: boolean, problem: string | null, setup: Setup, cards: string[], seats: number[][],
 *   trial: number | null, history: number, claimed: string[], match: Match | null, me: Me,
 *   camera: { name: string, status: string, advice: string[], pictures: number, picture: string,
 *     ready: boolean, blinded: number[] } }} State
 * @typedef {{ avatar: number, colour: number }} Look
 * @typedef {{ start: number, line: number, winners: number[] | null, points: Record<number, number>, calls: Record<number, string>,
 *   seated: number[], why: { key: string, text: string }[] }} Story
 * @typedef {Node | string | number | false | null | undefined | any[]} Child
 * @typedef {{ match: Match, cards: string[], deck: string, game: any }} Scene
 */
export {};
