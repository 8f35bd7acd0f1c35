// What the editor shows beside lines: the profile as the compiler saw it, the verdicts of @IR rules, and the lines of the step or selection.

import {
  type Extension,
  RangeSet,
  type RangeValue,
  StateEffect,
  type StateEffectType,
  StateField,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";

export interface LineCount {
  line: number;
  label: string;
  detail: string;
  /** From 0 for a line that never ran to 100 for the busiest. */
  heat: number;
}

export interface RuleMark {
  line: number;
  verdict: string;
  text: string;
  onClick(): void;
}

export const showRules = StateEffect.define<RuleMark[]>();
export const showProfile = StateEffect.define<LineCount[]>();
export const markLines = StateEffect.define<number[]>();

class CountMarker extends GutterMarker {
  constructor(readonly count: LineCount) {
    super();
  }

  /** An edit that leaves a count as it is then leaves its element alone. */
  override eq({ count }: CountMarker): boolean {
    return count.detail === this.count.detail && count.heat === this.count.heat;
  }

  override toDOM(): Node {
    const marker = Object.assign(document.createElement("div"), {
      textContent: this.count.label,
      title: this.count.detail,
    });
    marker.style.setProperty("--heat", String(this.count.heat));
    return marker;
  }
}

class RuleButton extends WidgetType {
  constructor(readonly rule: RuleMark) {
    super();
  }

  override toDOM(): HTMLElement {
    const { verdict, text, onClick } = this.rule;
    const properties = { type: "button", className: `cm-rule ${verdict}`, textContent: verdict, title: text };
    return Object.assign(document.createElement("button"), { ...properties, onclick: onClick });
  }
}

/** Marks at the starts or ends of lines, which an effect replaces and which move with edits. */
function lineField<Item, Mark extends RangeValue>(
  effect: StateEffectType<Item[]>,
  markOf: (item: Item) => [line: number, mark: Mark],
  side: "from" | "to" = "from",
): StateField<RangeSet<Mark>> {
  return StateField.define<RangeSet<Mark>>({
    create: () => RangeSet.empty,
    update(marks, { effects, changes, newDoc }) {
      const items: Item[] | undefined = effects.find((candidate) => candidate.is(effect))?.value;
      if (!items) return marks.map(changes);
      const placed = items.map(markOf).filter(([line]) => line >= 1 && line <= newDoc.lines);
      const ranges = placed.map(([line, mark]) => mark.range(newDoc.line(line)[side]));
      return RangeSet.of(ranges, true);
    },
  });
}

const profile = lineField(showProfile, (count) => [count.line, new CountMarker(count)]);
const highlighted = lineField(markLines, (line) => [line, Decoration.line({ class: "cm-step-line" })]);
const rules = lineField(
  showRules,
  (rule) => [rule.line, Decoration.widget({ widget: new RuleButton(rule), side: 1 })],
  "to",
);

export const lineMarks: Extension = [
  profile,
  gutter({ class: "cm-profile", markers: (view) => view.state.field(profile) }),
  highlighted,
  EditorView.decorations.from(highlighted),
  rules,
  EditorView.decorations.from(rules),
];
