<View>
  <Image name="picture" value="$image"/>
{% if kind == "confirm" %}
  <Header value="Question 1"/>
  <Text name="question" value="$question"/>
  <Header value="Its answer"/>
  <Text name="given_answer" value="$answer"/>
  <Header value="Question 2"/>
  <Text name="wording" value="$wording"/>
  <Header value="Does the same answer fit question 2? It does not if question 2 describes something wrongly."/>
  <Choices name="verdict" toName="picture" choice="single-radio" required="true">
{% for label in choices.values() %}
    <Choice value="{{ label }}"/>
{% endfor %}
  </Choices>
{% else %}
  <Text name="wording" value="$wording"/>
  <TextArea name="answer" toName="picture" placeholder="A word or two, or a number" maxSubmissions="1" required="true"/>
{% endif %}
</View>
