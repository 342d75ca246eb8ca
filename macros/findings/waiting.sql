{# Waits for, or looks in on, something that runs in the background. Repeating that is no loop. #}
{% macro waits_on_a_job() %}
    {{ runs_any([
        'sleep', 'wait', 'jobs', 'ps', 'pgrep', 'tail *.log|*.out|*.output', 'tmux capture-pane', 'gh run',
        'gh pr checks', 'docker|podman ps|logs', 'kubectl get|logs|rollout', 'squeue',
    ]) }}
{% endmacro %}
