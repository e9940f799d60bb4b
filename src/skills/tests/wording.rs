use super::*;

#[test]
fn a_description_gives_triggers_in_the_third_person() {
    let cases = [
        ("Use when I need a chart.", "major first person"),
        (
            "We'll draw charts. Use when data is given.",
            "major first person",
        ),
        (
            "Use when asked 'fix my chart', or to mine US I/O logs in us-east-1.",
            "",
        ),
        ("Helps with stuff.", "major vague description"),
        ("Use when needed.", "major vague description"),
        ("Draws charts.", "major no trigger"),
        (
            "Draws bar, line and pie charts from tables, with legends, axes and colours.",
            "minor no trigger",
        ),
        ("Draws charts. Use for sales reports.", ""),
        ("Zeichnet Diagramme, wenn der Nutzer Daten nennt.", ""),
        ("根据数据绘制图表", ""),
    ];
    for (description, expected) in cases {
        let package = skill(&format!(
            "---\nname: demo\ndescription: {description}\n---\n"
        ));
        assert_eq!(summary(&package), expected, "{description}");
        assert!(
            findings(&package)
                .iter()
                .all(|it| it.evidence == [description])
        );
    }
    let manual = "---\nname: demo\ndescription: Deploy\ndisable-model-invocation: true\n---\n";
    assert_eq!(summary(&skill(manual)), "");
}

#[test]
fn a_hard_rule_has_no_way_out() {
    assert_bodies(
        &[],
        &[
            ("Always run the tests, if possible.", "minor hedged rule"),
            (
                "You MUST test unless small.\n\n|Excuse|Reality|\n|-|-|\n|a|b|",
                "major softened rule",
            ),
            (
                "Always test. Use a cache if possible. Never say \"when convenient\".",
                "",
            ),
        ],
    );
}

#[test]
fn waste_is_measured() {
    let block = format!(
        "{}\n\n",
        "Check each figure against its source. ".repeat(6).trim()
    );
    let repeated = findings(&Package::skill_with(&block.repeat(3), &[]));
    assert_eq!(
        (repeated[0].line, repeated[0].waste),
        (Some(7), (block.trim().len() * 2).div_ceil(4))
    );
    assert_bodies(
        &[],
        &[
            (&"Go.\n".repeat(501), "minor long body"),
            (&"Go.\n".repeat(500), ""),
            ("## Changelog\n\n- 1.1: faster", "minor changelog"),
            ("## Changelog\n\nAdd an entry.\n\n```\n## 1.1\n```", ""),
            ("On 2025-10-03 we found that it broke.", "minor story"),
            ("Send the version 2025-10-03.", ""),
        ],
    );
}

#[test]
fn one_example_is_enough() {
    let fence = |language: &str| format!("```{language}\nclient.send(order)\n```\n\n");
    assert_bodies(
        &[],
        &[
            (
                &["py", "js", "go"].map(fence).concat(),
                "minor example in many languages",
            ),
            (&["py", "js", "ts", "sh", "json"].map(fence).concat(), ""),
            (
                "```dot\na [label=\"x = fs.read(y)\"];\n```",
                "polish code in a flowchart",
            ),
            (
                "```dot\na [label=\"Read it (twice)\", shape = box];\n```",
                "",
            ),
            ("```sh\nls\n\n## Next\n", "minor unclosed fence"),
            ("````\n```\nls\n```\n````", ""),
        ],
    );
}

#[test]
fn a_test_note_names_a_case() {
    assert_bodies(
        &[],
        &[
            ("Tested manually, works fine.", "minor vague test note"),
            (
                "This skill has been thoroughly tested.",
                "minor vague test note",
            ),
            (
                "Tested with an empty sheet: the agent asked for data, as it should.",
                "",
            ),
        ],
    );
}
