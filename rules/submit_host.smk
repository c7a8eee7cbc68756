# For clusters whose nodes are offline: the same rules, kept local for hosted models.


use rule rewrite as rewrite_on_submit_host with:
    wildcard_constraints:
        generator=hosted_on_submit_host(STUDY, WRITERS),
    localrule: True


ruleorder: rewrite_on_submit_host > rewrite


use rule verify_by_model as verify_by_model_on_submit_host with:
    wildcard_constraints:
        verifier=hosted_on_submit_host(STUDY, STUDY.pinned),
    localrule: True


ruleorder: verify_by_model_on_submit_host > verify_by_model


use rule answer as answer_on_submit_host with:
    wildcard_constraints:
        model=hosted_on_submit_host(STUDY, STUDY.models),
    localrule: True


ruleorder: answer_on_submit_host > answer


if STUDY.trials:

    use rule answer_trials as answer_trials_on_submit_host with:
        wildcard_constraints:
            model=hosted_on_submit_host(STUDY, STUDY.tried_models),
        localrule: True

    ruleorder: answer_trials_on_submit_host > answer_trials


if STUDY.has("needed"):

    use rule answer_needed as answer_needed_on_submit_host with:
        wildcard_constraints:
            model=hosted_on_submit_host(STUDY, STUDY.models),
        localrule: True

    ruleorder: answer_needed_on_submit_host > answer_needed
