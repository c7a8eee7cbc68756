# For clusters whose nodes are offline: the same rules, kept local for hosted models.


use rule rewrite as rewrite_on_submit_host with:
    wildcard_constraints:
        generator=needs.on_submit_host,
    localrule: True


use rule verify_by_model as verify_by_model_on_submit_host with:
    wildcard_constraints:
        verifier=needs.on_submit_host,
    localrule: True


use rule answer as answer_on_submit_host with:
    wildcard_constraints:
        model=needs.on_submit_host,
    localrule: True


ruleorder: rewrite_on_submit_host > rewrite
ruleorder: verify_by_model_on_submit_host > verify_by_model
ruleorder: answer_on_submit_host > answer
