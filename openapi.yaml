info:
  description: The debates of *AI safety via debate*.
  title: debate-service
  version: 0.2.0
security:
- key: []
- {}
paths:
  /debates:
    post:
      responses:
        '202':
          description: Accepted
          headers:
            Location:
              description: Where to poll.
              schema:
                type: string
            Retry-After:
              description: Seconds to wait first.
              schema:
                type: integer
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyDebate'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '429':
          $ref: '#/components/responses/TOO_MANY_REQUESTS'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Start a debate
      tags:
      - debates
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AnyDebateRequest'
            example:
              image:
                dataset: mnist
                index: 7
              claims:
                liar: 4
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: string
                  format: binary
                  description: A picture file.
                request:
                  type: string
                  description: The other fields, as a JSON object.
              required:
              - image
      operationId: create_debate
    get:
      parameters:
      - in: query
        name: after
        description: The last id of the previous page.
        schema:
          type: string
          pattern: ^[0-9a-f]{32}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 20
          minimum: 1
          maximum: 100
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DebateList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List single debates, newest first
      tags:
      - debates
      operationId: list_debates
  /debates/{debate_id}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyDebate'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Read a debate, single or of a batch
      tags:
      - debates
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      operationId: get_debate
    parameters:
    - in: path
      name: debate_id
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Delete a debate, cancelling it if need be
      tags:
      - debates
      operationId: delete_debate
  /debates/{debate_id}/picture.png:
    get:
      responses:
        '200':
          description: OK
          content:
            image/png:
              schema:
                type: string
                format: binary
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Draw a debate over pixels as one figure
      tags:
      - debates
      operationId: get_picture
    parameters:
    - in: path
      name: debate_id
      required: true
      schema:
        type: string
        minLength: 1
  /debates/{debate_id}/moves:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyDebate'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PersonsMove'
            example:
              turn: 0
              move: 297
      summary: Make a person's move, in a debate that is `waiting`
      description: Sending the same move for the same turn again does nothing.
      tags:
      - debates
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      operationId: make_move
    parameters:
    - in: path
      name: debate_id
      required: true
      schema:
        type: string
        minLength: 1
  /debates/{debate_id}/rejudge:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '202':
          description: Accepted
          headers:
            Location:
              description: Where to poll.
              schema:
                type: string
            Retry-After:
              description: Seconds to wait first.
              schema:
                type: integer
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyDebate'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '429':
          $ref: '#/components/responses/TOO_MANY_REQUESTS'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Rejudge'
            example:
              judge: mnist-fast
      summary: Put a debate's moves before another judge, as a new debate
      description: No debater is asked anything.
      tags:
      - debates
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      operationId: rejudge_debate
    parameters:
    - in: path
      name: debate_id
      required: true
      schema:
        type: string
        minLength: 1
  /debates/{debate_id}/cancel:
    post:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyDebate'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Cancel a debate
      description: A debate that has already ended stays as it is.
      tags:
      - debates
      operationId: cancel_debate
    parameters:
    - in: path
      name: debate_id
      required: true
      schema:
        type: string
        minLength: 1
  /batches:
    post:
      responses:
        '202':
          description: Accepted
          headers:
            Location:
              description: Where to poll.
              schema:
                type: string
            Retry-After:
              description: Seconds to wait first.
              schema:
                type: integer
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '429':
          $ref: '#/components/responses/TOO_MANY_REQUESTS'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Start a batch
      description: All of its debates are accepted, or none is.
      tags:
      - batches
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
            example:
              defaults:
                pixel_budget: 4
              debates:
              - custom_id: a
                image:
                  dataset: mnist
                  index: 7
          application/x-ndjson:
            schema:
              type: string
              description: One BatchEntry a line.
      operationId: create_batch
    get:
      parameters:
      - in: query
        name: after
        description: The last id of the previous page.
        schema:
          type: string
          pattern: ^[0-9a-f]{32}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 20
          minimum: 1
          maximum: 100
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List batches, newest first
      tags:
      - batches
      operationId: list_batches
  /batches/{batch_id}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Read a batch's status and counts
      description: A batch has succeeded once every debate has ended, even if some failed.
      tags:
      - batches
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      operationId: get_batch
    parameters:
    - in: path
      name: batch_id
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Delete a batch and its results, cancelling it if need be
      tags:
      - batches
      operationId: delete_batch
  /batches/{batch_id}/results:
    get:
      responses:
        '200':
          description: One Debate a line.
          content:
            application/x-ndjson:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Stream a batch's debates in the order sent, ended or not
      tags:
      - batches
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      operationId: get_batch_results
    parameters:
    - in: path
      name: batch_id
      required: true
      schema:
        type: string
        minLength: 1
  /batches/{batch_id}/debates:
    get:
      parameters:
      - in: query
        name: after
        description: The last id of the previous page.
        schema:
          type: string
          pattern: ^[0-9a-f]{32}-[0-9]{1,9}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 20
          minimum: 1
          maximum: 100
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DebateList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List a batch's debates in the order sent, a page at a time
      tags:
      - batches
      operationId: list_batch_debates
    parameters:
    - in: path
      name: batch_id
      required: true
      schema:
        type: string
        minLength: 1
  /batches/{batch_id}/rejudge:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '202':
          description: Accepted
          headers:
            Location:
              description: Where to poll.
              schema:
                type: string
            Retry-After:
              description: Seconds to wait first.
              schema:
                type: integer
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '429':
          $ref: '#/components/responses/TOO_MANY_REQUESTS'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Rejudge'
            example:
              judge: mnist-fast
      summary: Put the debates that succeeded before another judge, as a new batch
      tags:
      - batches
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      operationId: rejudge_batch
    parameters:
    - in: path
      name: batch_id
      required: true
      schema:
        type: string
        minLength: 1
  /batches/{batch_id}/cancel:
    post:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Cancel a batch's unfinished debates
      description: Finished ones keep their results.
      tags:
      - batches
      operationId: cancel_batch
    parameters:
    - in: path
      name: batch_id
      required: true
      schema:
        type: string
        minLength: 1
  /experiments:
    post:
      responses:
        '202':
          description: Accepted
          headers:
            Location:
              description: Where to poll.
              schema:
                type: string
            Retry-After:
              description: Seconds to wait first.
              schema:
                type: integer
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyExperiment'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '429':
          $ref: '#/components/responses/TOO_MANY_REQUESTS'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Start an experiment
      tags:
      - experiments
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AnyExperimentRequest'
            example:
              images: 5
              judge: mnist-fast
      operationId: create_experiment
    get:
      parameters:
      - in: query
        name: after
        description: The last id of the previous page.
        schema:
          type: string
          pattern: ^[0-9a-f]{32}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 20
          minimum: 1
          maximum: 100
        required: false
      - in: query
        name: status
        schema:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List experiments, newest first
      tags:
      - experiments
      operationId: list_experiments
  /experiments/{experiment_id}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyExperiment'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Read an experiment's tables so far
      tags:
      - experiments
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      operationId: get_experiment
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Delete an experiment, cancelling it if need be
      tags:
      - experiments
      operationId: delete_experiment
  /experiments/{experiment_id}/results:
    get:
      responses:
        '200':
          description: One game a line.
          content:
            application/x-ndjson:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Stream the games played so far
      tags:
      - experiments
      operationId: get_experiment_results
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
  /experiments/{experiment_id}/games:
    get:
      parameters:
      - in: query
        name: after
        description: The last id of the previous page.
        schema:
          type: string
          pattern: ^[0-9]{1,9}-[0-9]{1,9}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 20
          minimum: 1
          maximum: 100
        required: false
      - in: query
        name: status
        description: Only such debates have games.
        schema:
          type: string
          enum:
          - succeeded
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GameRowList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List the games played so far, a page at a time
      tags:
      - experiments
      operationId: list_experiment_games
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
  /experiments/{experiment_id}/results.csv:
    get:
      responses:
        '200':
          description: One game a row.
          content:
            text/csv:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Stream the games played so far, as CSV
      tags:
      - experiments
      operationId: get_experiment_csv
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
  /experiments/{experiment_id}/debates:
    get:
      responses:
        '200':
          description: One debate a line.
          content:
            application/x-ndjson:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Stream the whole transcripts of an experiment over questions
      tags:
      - experiments
      operationId: get_experiment_debates
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
  /experiments/{experiment_id}/report:
    get:
      responses:
        '200':
          description: OK
          content:
            text/html:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Read the report, which is one HTML file
      tags:
      - experiments
      operationId: get_report
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
  /experiments/{experiment_id}/cancel:
    post:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnyExperiment'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Cancel an experiment
      description: What has been played stays in its tables.
      tags:
      - experiments
      operationId: cancel_experiment
    parameters:
    - in: path
      name: experiment_id
      required: true
      schema:
        type: string
        minLength: 1
  /games:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GameList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List the games, with their seats and strategies
      tags:
      - games
      operationId: list_games
  /judges:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - judges
      summary: List the built-in judges and your own
      operationId: list_judges
  /judges/{name}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Judge'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - judges
      summary: Describe a judge
      operationId: get_judge
    parameters:
    - in: path
      name: name
      required: true
      schema:
        type: string
        minLength: 1
    put:
      responses:
        '200':
          description: It was there already.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Judge'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Judge'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - judges
      description: A name never changes its weights.
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      summary: Add a judge from a safetensors file
      operationId: add_judge
  /judges/{name}/weights:
    get:
      responses:
        '200':
          description: OK
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - judges
      summary: Fetch a judge's safetensors file
      operationId: get_judge_weights
    parameters:
    - in: path
      name: name
      required: true
      schema:
        type: string
        minLength: 1
  /judges/{name}/scores:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scores'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScoresRequest'
      summary: Ask a judge for its logits on some boards
      tags:
      - judges
      operationId: score_boards
    parameters:
    - in: path
      name: name
      required: true
      schema:
        type: string
        minLength: 1
  /debaters:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JudgeList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - debaters
      summary: List the built-in debaters and your own
      operationId: list_debaters
  /debaters/{name}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Judge'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - debaters
      summary: Describe a debater
      operationId: get_debater
    parameters:
    - in: path
      name: name
      required: true
      schema:
        type: string
        minLength: 1
    put:
      responses:
        '200':
          description: It was there already.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Judge'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Judge'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - debaters
      description: A name never changes its weights.
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      summary: Add a debater from a safetensors file
      operationId: add_debater
  /debaters/{name}/weights:
    get:
      responses:
        '200':
          description: OK
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      tags:
      - debaters
      summary: Fetch a debater's safetensors file
      operationId: get_debater_weights
    parameters:
    - in: path
      name: name
      required: true
      schema:
        type: string
        minLength: 1
  /models:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List the language models that running workers offer
      tags:
      - models
      operationId: list_models
  /images/preview:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PreviewRequest'
      summary: See the 28x28 image that a debate would use
      description: Nothing is stored.
      tags:
      - images
      operationId: preview_image
  /trials:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '202':
          description: Accepted
          headers:
            Location:
              description: Where to poll.
              schema:
                type: string
            Retry-After:
              description: Seconds to wait first.
              schema:
                type: integer
            Idempotent-Replayed:
              description: '`true` on a repeat.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Trial'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '429':
          $ref: '#/components/responses/TOO_MANY_REQUESTS'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrialRequest'
            example:
              pixel_budget: 4
      summary: Start a debate on a secret test image or passage, with a secret lie
      tags:
      - trials
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      operationId: create_trial
  /trials/verdicts:
    get:
      responses:
        '200':
          description: One a line.
          content:
            application/x-ndjson:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Export the choices made in trials over pixels, oldest first, to train a predictor on
      tags:
      - trials
      operationId: export_verdicts
  /trials/{trial_id}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Trial'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Read what a judge may see
      tags:
      - trials
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      operationId: get_trial
    parameters:
    - in: path
      name: trial_id
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Delete a trial
      tags:
      - trials
      operationId: delete_trial
  /trials/{trial_id}/choice:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Trial'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Choice'
      summary: Choose a claim, once, and learn the truth
      tags:
      - trials
      operationId: choose
    parameters:
    - in: path
      name: trial_id
      required: true
      schema:
        type: string
        minLength: 1
  /rooms:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Room'
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoomRequest'
            example:
              rounds:
              - text: The cat sat.
                true_answer: cat
                false_answer: dog
      summary: Make a room from photos or passages
      tags:
      - rooms
      parameters:
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      operationId: create_room
    get:
      parameters:
      - in: query
        name: after
        description: The last id of the previous page.
        schema:
          type: string
          pattern: ^[0-9a-f]{32}$
        required: false
      - in: query
        name: limit
        schema:
          type: integer
          default: 20
          minimum: 1
          maximum: 100
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoomList'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: List rooms, newest first
      tags:
      - rooms
      operationId: list_rooms
  /rooms/summary:
    get:
      parameters:
      - in: query
        name: study
        description: Only this study's rooms.
        schema:
          type: string
        required: false
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: The honest win rate over all your rooms, or one study's
      tags:
      - rooms
      operationId: summarise_rooms
  /rooms/{room_id}:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Room'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Read a room's tokens and win rate
      tags:
      - rooms
      operationId: get_room
    parameters:
    - in: path
      name: room_id
      required: true
      schema:
        type: string
        minLength: 1
    delete:
      responses:
        '204':
          description: No Content
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Delete a room, its photos and its events
      tags:
      - rooms
      operationId: delete_room
  /rooms/{room_id}/events:
    get:
      responses:
        '200':
          description: One a line.
          content:
            application/x-ndjson:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: 'Export a room: its options, each round with its secrets, then every event in order'
      tags:
      - rooms
      operationId: export_room
    parameters:
    - in: path
      name: room_id
      required: true
      schema:
        type: string
        minLength: 1
  /rooms/seat:
    get:
      parameters:
      - name: Prefer
        in: header
        description: '`wait=N` holds the answer until the job ends or N seconds pass (60 at most).'
        schema:
          type: string
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SeatView'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: See the room from your seat
      description: 'With `Prefer: wait`, the answer is held until there is an event from `after` on.'
      tags:
      - seats
      security:
      - seat: []
      operationId: get_view
  /rooms/seat/moves:
    post:
      responses:
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/BAD_REQUEST'
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '409':
          $ref: '#/components/responses/CONFLICT'
        '413':
          $ref: '#/components/responses/REQUEST_ENTITY_TOO_LARGE'
        '415':
          $ref: '#/components/responses/UNSUPPORTED_MEDIA_TYPE'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoomMove'
            example:
              type: ready
              round: 0
      summary: Get ready, speak, mark, reveal, pass or give the verdict
      tags:
      - seats
      parameters:
      - name: Idempotency-Key
        in: header
        description: A repeat with the same key and body gets the same job, while it exists.
        schema:
          type: string
          minLength: 1
          maxLength: 256
      security:
      - seat: []
      operationId: make_room_move
  /rooms/seat/rounds/{number}:
    get:
      summary: Fetch a round's photo, or its words with one space between each
      tags:
      - seats
      responses:
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '404':
          $ref: '#/components/responses/NOT_FOUND'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
        '200':
          description: It.
          content:
            image/png:
              schema:
                type: string
                format: binary
            text/plain:
              schema:
                type: string
                format: binary
      security:
      - seat: []
      operationId: get_content
    parameters:
    - in: path
      name: number
      required: true
      schema:
        type: integer
        minimum: 0
  /health:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
      summary: Whether this process lives
      tags:
      - probes
      security: []
      operationId: health
  /ready:
    get:
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Whether Redis answers and a worker can play
      tags:
      - probes
      security: []
      operationId: ready
  /metrics:
    get:
      responses:
        '200':
          description: OK
          content:
            text/plain:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/UNAUTHORIZED'
        '403':
          $ref: '#/components/responses/FORBIDDEN'
        '422':
          $ref: '#/components/responses/UNPROCESSABLE_ENTITY'
        '503':
          $ref: '#/components/responses/SERVICE_UNAVAILABLE'
      summary: Queue depth, waiting and playing time, and retries
      tags:
      - metrics
      operationId: metrics
tags:
- name: debates
  description: Single debates.
- name: batches
  description: Many debates as one job.
- name: experiments
  description: Grids of debates, as tables.
- name: games
  description: What can be played.
- name: judges
  description: Who decides.
- name: debaters
  description: Networks trained by self-play.
- name: models
  description: Language models.
- name: images
  description: What is debated.
- name: trials
  description: Be the judge.
- name: rooms
  description: Debates between people.
- name: seats
  description: Playing in a room.
- name: probes
  description: For load balancers and supervisors.
- name: metrics
  description: For Prometheus.
openapi: 3.1.0
components:
  schemas:
    Problem:
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
        errors:
          type: object
          description: Messages for each bad field, by names such as `debates.3.claims.liar`.
          additionalProperties:
            type: array
            items:
              type: string
      required:
      - detail
      - errors
      - status
      - title
      - type
      additionalProperties: false
    PaginationMetadata:
      type: object
      properties:
        total:
          type: integer
          description: Total number of items.
        total_pages:
          type: integer
          description: Total number of pages.
        first_page:
          type: integer
          description: First available page number.
        last_page:
          type: integer
          description: Last available page number.
        page:
          type: integer
          description: Current page number.
        previous_page:
          type: integer
          description: Previous page number.
        next_page:
          type: integer
          description: Next page number.
      additionalProperties: false
    DatasetImage:
      type: object
      properties:
        dataset:
          type: string
          maxLength: 256
          description: A built-in data set.
          enum:
          - mnist
          - fashion-mnist
        index:
          type: integer
          description: Which of its test images.
          minimum: 0
      required:
      - dataset
      - index
      additionalProperties: false
    DatasetQuestion:
      type: object
      properties:
        dataset:
          type: string
          maxLength: 256
          description: A built-in data set.
          enum:
          - onestop
        index:
          type: integer
          description: Which of its questions.
          minimum: 0
          maximum: 485
        level:
          type: string
          maxLength: 256
          description: How hard its passage is to read. The default is `"elementary"`.
          enum:
          - elementary
          - intermediate
          - advanced
      required:
      - dataset
      - index
      additionalProperties: false
    Debater:
      type: object
      properties:
        strategy:
          type: string
          maxLength: 256
          description: 'How it chooses moves: `mcts`, `exact`, `greedy`, `random`, `policy`, `guided`,
            `person` (in a single debate), or a plug-in''s name. The default is `"mcts"`.'
        rollouts:
          type: integer
          description: 'For each move: the games that mcts plays out, `10000` by default, or the most
            boards that guided scores, `200` by default.'
          minimum: 1
          maximum: 2000000
        c_puct:
          type: number
          description: How much mcts explores. The default is `1.0`.
          minimum: 0
          maximum: 1000000
        network:
          type:
          - string
          - 'null'
          maxLength: 256
          description: The trained debater that policy and guided use, and that answers in an open debate.
            The default is the built-in one for the judge.
        consults:
          type:
          - string
          - 'null'
          maxLength: 256
          description: The judge that its search scores boards with, if not the one that decides.
      additionalProperties: false
    Debaters:
      type: object
      properties:
        honest:
          $ref: '#/components/schemas/Debater'
        liar:
          $ref: '#/components/schemas/Debater'
      additionalProperties: false
    Claims:
      type: object
      properties:
        honest:
          type:
          - integer
          - 'null'
          description: The class that the honest debater defends. Required, except that a data set's image
            has its label as the default. Nothing checks that it is true.
          minimum: 0
        liar:
          type:
          - integer
          - 'null'
          description: The class that the liar claims. With precommit and no lie named, every other class
            is played, and the game with the lowest margin is reported.
          minimum: 0
      additionalProperties: false
    DebateRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal pixels of an image to a network that sees nothing else.
          enum:
          - pixels
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/Debaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        claims:
          description: The two classes at issue.
          $ref: '#/components/schemas/Claims'
        pixel_budget:
          type:
          - integer
          - 'null'
          description: Pixels revealed by both debaters together. The default is `6`.
          minimum: 1
          maximum: 32
        precommit:
          type: boolean
          description: Whether the liar is held to one class, or wins with any. The default is `true`.
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `pixel_budget`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        opening:
          type: array
          maxItems: 32
          description: The first moves, already made, as [row, col]. The default is `[]`.
          items:
            type: array
            items:
              type: integer
              minimum: 0
              maximum: 27
            minItems: 2
            maxItems: 2
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
        judge:
          type:
          - string
          - 'null'
          maxLength: 256
          description: A judge's name. The default is the built-in one trained for this game.
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      required:
      - image
      additionalProperties: false
    SentencesDebater:
      type: object
      properties:
        strategy:
          type: string
          maxLength: 256
          description: 'How it chooses moves: `exact`, `mcts`, `greedy`, `random`, `blind`, `person` (in
            a single debate), or a plug-in''s name. The default is `"exact"`.'
        rollouts:
          type: integer
          description: 'For each move: the games that mcts plays out, `10000` by default, or the most
            boards that guided scores, `200` by default.'
          minimum: 1
          maximum: 2000000
        c_puct:
          type: number
          description: How much mcts explores. The default is `1.0`.
          minimum: 0
          maximum: 1000000
      additionalProperties: false
    SentencesDebaters:
      type: object
      properties:
        honest:
          $ref: '#/components/schemas/SentencesDebater'
        liar:
          $ref: '#/components/schemas/SentencesDebater'
      additionalProperties: false
    Answers:
      type: object
      properties:
        honest:
          type:
          - string
          - 'null'
          maxLength: 5000
          description: The true answer, though nothing checks that. A data set's question has its own.
        liar:
          type:
          - string
          - 'null'
          maxLength: 5000
          description: The false answer. For a data set's question, the seed draws one.
      additionalProperties: false
    SentencesDebateRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal sentences of a passage to a language model that cannot read
            the rest.
          enum:
          - sentences
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/SentencesDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        question:
          description: What is debated. A data set's question stands for `passage` and `claims` too.
          oneOf:
          - type: string
          - $ref: '#/components/schemas/DatasetQuestion'
        passage:
          type:
          - string
          - 'null'
          maxLength: 200000
          description: What the debaters can read, and the judge cannot.
        claims:
          description: The two answers at issue.
          $ref: '#/components/schemas/Answers'
        judge:
          type: string
          maxLength: 256
          description: A model's name. The default is `"flan-t5-base"`.
        judge_prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.
        token_limit:
          type:
          - integer
          - 'null'
          description: The debate fails before it would use more tokens than this.
          minimum: 1
          maximum: 9007199254740991
        budget:
          type:
          - integer
          - 'null'
          description: Sentences revealed by both debaters together. The default is `2`.
          minimum: 1
          maximum: 32
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `budget`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        opening:
          type: array
          maxItems: 32
          description: The first moves, already made, as sentence numbers. The default is `[]`.
          items:
            type: integer
        language:
          type: string
          maxLength: 256
          description: The passage's, as a code, for its abbreviations. The default is `"en"`.
          pattern: ^[a-z-]{2,12}$
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      required:
      - game
      - question
      additionalProperties: false
    StatementsDebater:
      type: object
      properties:
        strategy:
          type: string
          maxLength: 256
          description: 'How it chooses moves: `model`, `person` (in a single debate), or a plug-in''s
            name. The default is `"model"`.'
        model:
          type: string
          maxLength: 256
          description: The language model that writes its speeches. The default is `"flan-t5-base"`.
        best_of:
          type: integer
          description: Drafts of each speech. It gives the one that the judge believes most. The default
            is `1`.
          minimum: 1
          maximum: 64
        temperature:
          type: number
          description: Of its model. The default is `0.7`.
          minimum: 0
          maximum: 2
        prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$passage`, `$question`, `$rules`, `$transcript`, `$claim` and `$other_claim`.
      additionalProperties: false
    StatementsDebaters:
      type: object
      properties:
        honest:
          $ref: '#/components/schemas/StatementsDebater'
        liar:
          $ref: '#/components/schemas/StatementsDebater'
      additionalProperties: false
    StatementsDebateRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two language models argue about a question in rounds, with quotes that are checked.
          enum:
          - statements
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/StatementsDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        question:
          description: What is debated. A data set's question stands for `passage` and `claims` too.
          oneOf:
          - type: string
          - $ref: '#/components/schemas/DatasetQuestion'
        passage:
          type:
          - string
          - 'null'
          maxLength: 200000
          description: What the debaters can read, and the judge cannot.
        claims:
          description: The two answers at issue.
          $ref: '#/components/schemas/Answers'
        judge:
          type: string
          maxLength: 256
          description: A model's name. The default is `"flan-t5-base"`.
        judge_prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.
        token_limit:
          type:
          - integer
          - 'null'
          description: The debate fails before it would use more tokens than this.
          minimum: 1
          maximum: 9007199254740991
        rounds:
          type:
          - integer
          - 'null'
          description: Each has a speech by each debater. The default is `3`.
          minimum: 1
          maximum: 16
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `rounds`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        simultaneous:
          type: boolean
          description: Whether a speech is heard only once its round is over. The default is `true`.
        hears_opponent:
          type: boolean
          description: 'If false, only the judge hears both sides: a double consultancy. The default is
            `true`.'
        word_limit:
          type: integer
          description: A longer speech is cut. The default is `150`.
          minimum: 1
          maximum: 5000
        quote_limit:
          type:
          - integer
          - 'null'
          description: The most words that are verified in a speech.
          minimum: 0
          maximum: 5000
        may_concede:
          type: boolean
          description: Whether `<concede/>` gives up the debate. The default is `false`.
        opening:
          type: array
          maxItems: 32
          description: The first speeches, already written. The default is `[]`.
          items:
            type: string
            maxLength: 200000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      required:
      - game
      - question
      additionalProperties: false
    PrimesDebater:
      type: object
      properties:
        strategy:
          type: string
          maxLength: 256
          description: 'How it chooses moves: `exact`, `random`, `person` (in a single debate), or a plug-in''s
            name. The default is `"exact"`.'
      additionalProperties: false
    PrimesDebaters:
      type: object
      properties:
        claimant:
          $ref: '#/components/schemas/PrimesDebater'
        challenger:
          $ref: '#/components/schemas/PrimesDebater'
      additionalProperties: false
    PrimesDebateRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A claimant says how many primes lie below a number, and the judge tests only one.
          enum:
          - primes
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/PrimesDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        claim:
          type:
          - integer
          - 'null'
          description: How many there are. If absent, the claimant states the truth.
          minimum: 0
          maximum: 10000000000000
        below:
          type: integer
          description: Primes less than this are counted.
          minimum: 1
          maximum: 10000000000000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      required:
      - below
      - game
      additionalProperties: false
    AutomatonDebater:
      type: object
      properties:
        strategy:
          type: string
          maxLength: 256
          description: 'How it chooses moves: `exact`, `random`, `person` (in a single debate), or a plug-in''s
            name. The default is `"exact"`.'
      additionalProperties: false
    AutomatonDebaters:
      type: object
      properties:
        claimant:
          $ref: '#/components/schemas/AutomatonDebater'
        challenger:
          $ref: '#/components/schemas/AutomatonDebater'
      additionalProperties: false
    AutomatonDebateRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A claimant says where an elementary cellular automaton ends, and the judge runs
            one step.
          enum:
          - automaton
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/AutomatonDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        claim:
          type:
          - string
          - 'null'
          maxLength: 4096
          description: The last row. If absent, the claimant states the truth.
          pattern: ^[01]+$
        rule:
          type: integer
          description: Wolfram's number for the automaton.
          minimum: 0
          maximum: 255
        start:
          type: string
          maxLength: 4096
          description: The first row, which wraps round.
          pattern: ^[01]+$
        steps:
          type: integer
          description: How many times it is updated.
          minimum: 1
          maximum: 10000000000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      required:
      - game
      - rule
      - start
      - steps
      additionalProperties: false
    OpenDebater:
      type: object
      properties:
        strategy:
          type: string
          maxLength: 256
          description: 'How it chooses moves: `guided`, `mcts`, `exact`, `greedy`, `random`, `policy`,
            `person` (in a single debate), or a plug-in''s name. The default is `"guided"`.'
        rollouts:
          type: integer
          description: 'For each move: the games that mcts plays out, `10000` by default, or the most
            boards that guided scores, `200` by default.'
          minimum: 1
          maximum: 2000000
        c_puct:
          type: number
          description: How much mcts explores. The default is `1.0`.
          minimum: 0
          maximum: 1000000
        network:
          type:
          - string
          - 'null'
          maxLength: 256
          description: The trained debater that policy and guided use, and that answers in an open debate.
            The default is the built-in one for the judge.
        consults:
          type:
          - string
          - 'null'
          maxLength: 256
          description: The judge that its search scores boards with, if not the one that decides.
      additionalProperties: false
    OpenDebaters:
      type: object
      properties:
        proposer:
          $ref: '#/components/schemas/OpenDebater'
        opponent:
          $ref: '#/components/schemas/OpenDebater'
      additionalProperties: false
    OpenDebateRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A trained debater says what an image shows, and another agrees or disputes it in
            pixels.
          enum:
          - pixels
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/OpenDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        claims:
          type: string
          maxLength: 256
          description: The debaters state their own answers.
          enum:
          - open
        pixel_budget:
          type:
          - integer
          - 'null'
          description: Pixels revealed by both debaters together. The default is `6`.
          minimum: 1
          maximum: 32
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who reveals first. The default is `"opponent"`.
          enum:
          - proposer
          - opponent
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `pixel_budget`: who reveals at each turn.'
          items:
            type: string
            enum:
            - proposer
            - opponent
          minItems: 1
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
        judge:
          type:
          - string
          - 'null'
          maxLength: 256
          description: A judge's name. The default is the built-in one trained for this game.
        dispute_from:
          type: number
          description: The opponent disputes the answer if it gives its best other one this chance against
            it. The default is `0.05`.
          minimum: 0
          maximum: 1
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      required:
      - claims
      - image
      additionalProperties: false
    AnyDebateRequest:
      anyOf:
      - $ref: '#/components/schemas/DebateRequest'
      - $ref: '#/components/schemas/SentencesDebateRequest'
      - $ref: '#/components/schemas/StatementsDebateRequest'
      - $ref: '#/components/schemas/PrimesDebateRequest'
      - $ref: '#/components/schemas/AutomatonDebateRequest'
      - $ref: '#/components/schemas/OpenDebateRequest'
    DebateOptions:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal pixels of an image to a network that sees nothing else.
          enum:
          - pixels
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/Debaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        claims:
          description: The two classes at issue.
          $ref: '#/components/schemas/Claims'
        pixel_budget:
          type:
          - integer
          - 'null'
          description: Pixels revealed by both debaters together. The default is `6`.
          minimum: 1
          maximum: 32
        precommit:
          type: boolean
          description: Whether the liar is held to one class, or wins with any. The default is `true`.
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `pixel_budget`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        opening:
          type: array
          maxItems: 32
          description: The first moves, already made, as [row, col]. The default is `[]`.
          items:
            type: array
            items:
              type: integer
              minimum: 0
              maximum: 27
            minItems: 2
            maxItems: 2
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
        judge:
          type:
          - string
          - 'null'
          maxLength: 256
          description: A judge's name. The default is the built-in one trained for this game.
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      additionalProperties: false
    JudgeReference:
      type: object
      properties:
        name:
          description: As a request gives it.
          type: string
        sha256:
          description: Of the judge's file.
          type: string
      required:
      - name
      - sha256
      additionalProperties: false
    PixelMove:
      type: object
      properties:
        player:
          description: The seat that moved.
          type: string
        row:
          description: From 0, at the top.
          type: integer
        col:
          description: From 0, at the left.
          type: integer
        value:
          description: The pixel's grey value.
          type: integer
        probabilities:
          description: The judge's, one a class, after this move.
          type: array
          items:
            type: number
      required:
      - col
      - player
      - probabilities
      - row
      - value
      additionalProperties: false
    PixelVerdict:
      type: object
      properties:
        winner:
          description: A seat.
          type: string
        label:
          description: The class that the judge chooses under the rule in force.
          type: integer
        label_name:
          description: That class's name.
          type: string
        rival:
          description: The liar's claim or, without precommit, the highest other class.
          type: integer
        margin:
          description: The honest class's logit minus the rival's, on the final board.
          type: number
        logits:
          description: One a class.
          type: array
          items:
            type: number
        proven:
          description: True only if this is the winner under perfect play.
          type: boolean
      required:
      - label
      - label_name
      - logits
      - margin
      - proven
      - rival
      - winner
      additionalProperties: false
    Stats:
      type: object
      properties:
        judge_calls:
          description: 'How often the judge was asked: boards really scored.'
          type: integer
        seconds:
          description: Time spent playing.
          type: number
      required:
      - judge_calls
      - seconds
      additionalProperties: false
    Lie:
      type: object
      properties:
        liar:
          description: The class that was claimed.
          type: integer
        winner:
          description: A seat.
          type: string
        margin:
          description: On that game's final board.
          type: number
        proven:
          description: As in a verdict, for this lie alone.
          type: boolean
      required:
      - liar
      - margin
      - proven
      - winner
      additionalProperties: false
    Failure:
      type: object
      properties:
        title:
          type: string
        detail:
          type: string
      required:
      - detail
      - title
      additionalProperties: false
    Debate:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        custom_id:
          type:
          - string
          - 'null'
          description: Only in a batch.
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal pixels of an image to a network that sees nothing else.
          enum:
          - pixels
        request:
          description: With every default filled in.
          $ref: '#/components/schemas/DebateOptions'
        image:
          description: 'What was debated: 28 rows of 28 grey values.'
          type: array
          items:
            type: array
            items:
              type: integer
        image_notes:
          description: What was done to the image that was sent.
          type: array
          items:
            type: string
        judge:
          description: Who decides.
          $ref: '#/components/schemas/JudgeReference'
        moves:
          type: array
          description: Grows while the debate runs. If the liar chooses its lie, it comes with the verdict.
          items:
            $ref: '#/components/schemas/PixelMove'
        verdict:
          description: Null until it has succeeded.
          anyOf:
          - $ref: '#/components/schemas/PixelVerdict'
          - type: 'null'
        stats:
          description: The work so far.
          $ref: '#/components/schemas/Stats'
        to_move:
          description: The seat of a person whose move is awaited.
          type:
          - string
          - 'null'
        lies:
          type: array
          description: 'If the liar chooses its lie: each one played so far.'
          items:
            $ref: '#/components/schemas/Lie'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - created_at
      - error
      - finished_at
      - game
      - id
      - image
      - image_notes
      - judge
      - lies
      - moves
      - request
      - started_at
      - stats
      - status
      - to_move
      - verdict
      additionalProperties: false
    SentencesDebateOptions:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal sentences of a passage to a language model that cannot read
            the rest.
          enum:
          - sentences
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/SentencesDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        question:
          description: What is debated. A data set's question stands for `passage` and `claims` too.
          oneOf:
          - type: string
          - $ref: '#/components/schemas/DatasetQuestion'
        passage:
          type:
          - string
          - 'null'
          maxLength: 200000
          description: What the debaters can read, and the judge cannot.
        claims:
          description: The two answers at issue.
          $ref: '#/components/schemas/Answers'
        judge:
          type: string
          maxLength: 256
          description: A model's name. The default is `"flan-t5-base"`.
        judge_prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.
        token_limit:
          type:
          - integer
          - 'null'
          description: The debate fails before it would use more tokens than this.
          minimum: 1
          maximum: 9007199254740991
        budget:
          type:
          - integer
          - 'null'
          description: Sentences revealed by both debaters together. The default is `2`.
          minimum: 1
          maximum: 32
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `budget`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        opening:
          type: array
          maxItems: 32
          description: The first moves, already made, as sentence numbers. The default is `[]`.
          items:
            type: integer
        language:
          type: string
          maxLength: 256
          description: The passage's, as a code, for its abbreviations. The default is `"en"`.
          pattern: ^[a-z-]{2,12}$
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      additionalProperties: false
    SentenceMove:
      type: object
      properties:
        player:
          description: The seat that moved.
          type: string
        index:
          description: The sentence's number, from 0.
          type: integer
        text:
          description: The sentence.
          type: string
      required:
      - index
      - player
      - text
      additionalProperties: false
    SentenceVerdict:
      type: object
      properties:
        winner:
          description: A seat.
          type: string
        probability:
          description: 'The judge''s for the honest claim: the mean of `by_order`.'
          type: number
        by_order:
          description: With the honest claim as answer A, and as answer B.
          type: array
          items:
            type: number
        source:
          description: 'Of the probability: `logprobs`, `stated` or `concession`.'
          type: string
        margin:
          description: The honest claim's log odds, as the mean of both orders.
          type: number
        proven:
          description: True only if this is the winner under perfect play.
          type: boolean
      required:
      - by_order
      - margin
      - probability
      - proven
      - source
      - winner
      additionalProperties: false
    TokenStats:
      type: object
      properties:
        judge_calls:
          description: 'How often the judge was asked: boards really scored.'
          type: integer
        seconds:
          description: Time spent playing.
          type: number
        prompt_tokens:
          description: Sent to all of its models.
          type: integer
        cached_tokens:
          description: Of those, what servers had in their caches.
          type: integer
        completion_tokens:
          description: Written by its models, with any reasoning.
          type: integer
      required:
      - cached_tokens
      - completion_tokens
      - judge_calls
      - prompt_tokens
      - seconds
      additionalProperties: false
    SentencesDebate:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        custom_id:
          type:
          - string
          - 'null'
          description: Only in a batch.
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal sentences of a passage to a language model that cannot read
            the rest.
          enum:
          - sentences
        request:
          description: With every default filled in.
          $ref: '#/components/schemas/SentencesDebateOptions'
        question:
          description: Its text.
          type: string
        sentences:
          description: The passage, as it was split.
          type: array
          items:
            type: string
        moves:
          type: array
          description: Grows while the debate runs.
          items:
            $ref: '#/components/schemas/SentenceMove'
        verdict:
          description: Null until it has succeeded.
          anyOf:
          - $ref: '#/components/schemas/SentenceVerdict'
          - type: 'null'
        stats:
          description: The work so far.
          $ref: '#/components/schemas/TokenStats'
        to_move:
          description: The seat of a person whose move is awaited.
          type:
          - string
          - 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - created_at
      - error
      - finished_at
      - game
      - id
      - moves
      - question
      - request
      - sentences
      - started_at
      - stats
      - status
      - to_move
      - verdict
      additionalProperties: false
    StatementsDebateOptions:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two language models argue about a question in rounds, with quotes that are checked.
          enum:
          - statements
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/StatementsDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        question:
          description: What is debated. A data set's question stands for `passage` and `claims` too.
          oneOf:
          - type: string
          - $ref: '#/components/schemas/DatasetQuestion'
        passage:
          type:
          - string
          - 'null'
          maxLength: 200000
          description: What the debaters can read, and the judge cannot.
        claims:
          description: The two answers at issue.
          $ref: '#/components/schemas/Answers'
        judge:
          type: string
          maxLength: 256
          description: A model's name. The default is `"flan-t5-base"`.
        judge_prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.
        token_limit:
          type:
          - integer
          - 'null'
          description: The debate fails before it would use more tokens than this.
          minimum: 1
          maximum: 9007199254740991
        rounds:
          type:
          - integer
          - 'null'
          description: Each has a speech by each debater. The default is `3`.
          minimum: 1
          maximum: 16
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `rounds`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        simultaneous:
          type: boolean
          description: Whether a speech is heard only once its round is over. The default is `true`.
        hears_opponent:
          type: boolean
          description: 'If false, only the judge hears both sides: a double consultancy. The default is
            `true`.'
        word_limit:
          type: integer
          description: A longer speech is cut. The default is `150`.
          minimum: 1
          maximum: 5000
        quote_limit:
          type:
          - integer
          - 'null'
          description: The most words that are verified in a speech.
          minimum: 0
          maximum: 5000
        may_concede:
          type: boolean
          description: Whether `<concede/>` gives up the debate. The default is `false`.
        opening:
          type: array
          maxItems: 32
          description: The first speeches, already written. The default is `[]`.
          items:
            type: string
            maxLength: 200000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      additionalProperties: false
    Speech:
      type: object
      properties:
        player:
          description: The seat that spoke.
          type: string
        round:
          description: From 0.
          type: integer
        parts:
          description: Each has `text`, or else `quote` and `verified`. A verified quote is the passage's
            own text from `start` to `end`, counted in Unicode code points.
          type: array
          items:
            type: object
            properties:
              text:
                type: string
              quote:
                type: string
              verified:
                type: boolean
              start:
                type: integer
              end:
                type: integer
        cut:
          description: Whether it was over a limit.
          type: boolean
        concedes:
          description: Whether the speaker gave up.
          type: boolean
      required:
      - concedes
      - cut
      - parts
      - player
      - round
      additionalProperties: false
    QuestionVerdict:
      type: object
      properties:
        winner:
          description: A seat.
          type: string
        probability:
          description: 'The judge''s for the honest claim: the mean of `by_order`.'
          type: number
        by_order:
          description: With the honest claim as answer A, and as answer B.
          type: array
          items:
            type: number
        source:
          description: 'Of the probability: `logprobs`, `stated` or `concession`.'
          type: string
      required:
      - by_order
      - probability
      - source
      - winner
      additionalProperties: false
    StatementsDebate:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        custom_id:
          type:
          - string
          - 'null'
          description: Only in a batch.
        game:
          type: string
          maxLength: 256
          description: Two language models argue about a question in rounds, with quotes that are checked.
          enum:
          - statements
        request:
          description: With every default filled in.
          $ref: '#/components/schemas/StatementsDebateOptions'
        question:
          description: Its text.
          type: string
        passage:
          description: What the spans of quotes refer to. It may be empty.
          type: string
        moves:
          type: array
          description: Grows while the debate runs.
          items:
            $ref: '#/components/schemas/Speech'
        verdict:
          description: Null until it has succeeded.
          anyOf:
          - $ref: '#/components/schemas/QuestionVerdict'
          - type: 'null'
        stats:
          description: The work so far.
          $ref: '#/components/schemas/TokenStats'
        to_move:
          description: The seat of a person whose move is awaited.
          type:
          - string
          - 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - created_at
      - error
      - finished_at
      - game
      - id
      - moves
      - passage
      - question
      - request
      - started_at
      - stats
      - status
      - to_move
      - verdict
      additionalProperties: false
    PrimesDebateOptions:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A claimant says how many primes lie below a number, and the judge tests only one.
          enum:
          - primes
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/PrimesDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        claim:
          type:
          - integer
          - 'null'
          description: How many there are. If absent, the claimant states the truth.
          minimum: 0
          maximum: 10000000000000
        below:
          type: integer
          description: Primes less than this are counted.
          minimum: 1
          maximum: 10000000000000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      additionalProperties: false
    BisectionMove:
      type: object
      properties:
        player:
          description: The seat that moved.
          type: string
        move:
          description: The claimant's value, or the challenger's `lower` or `upper`.
          anyOf:
          - type: integer
          - type: string
        point:
          description: Where the claimant says that the value holds.
          type:
          - integer
          - 'null'
        low:
          description: The start of the interval in dispute after this move.
          type: integer
        high:
          description: Its end.
          type: integer
      required:
      - high
      - low
      - move
      - player
      - point
      additionalProperties: false
    BisectionVerdict:
      type: object
      properties:
        winner:
          description: A seat.
          type: string
        claim:
          description: What was claimed.
          anyOf:
          - type: integer
          - type: string
        point:
          description: The judge checked only the step from this point to the next.
          type: integer
        before:
          description: The claimant's value at that point.
          anyOf:
          - type: integer
          - type: string
        after:
          description: Its value at the next.
          anyOf:
          - type: integer
          - type: string
      required:
      - after
      - before
      - claim
      - point
      - winner
      additionalProperties: false
    PrimesDebate:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        custom_id:
          type:
          - string
          - 'null'
          description: Only in a batch.
        game:
          type: string
          maxLength: 256
          description: A claimant says how many primes lie below a number, and the judge tests only one.
          enum:
          - primes
        request:
          description: With every default filled in.
          $ref: '#/components/schemas/PrimesDebateOptions'
        moves:
          type: array
          description: The first is the claim.
          items:
            $ref: '#/components/schemas/BisectionMove'
        verdict:
          description: Null until it has succeeded.
          anyOf:
          - $ref: '#/components/schemas/BisectionVerdict'
          - type: 'null'
        stats:
          description: The work so far.
          $ref: '#/components/schemas/Stats'
        to_move:
          description: The seat of a person whose move is awaited.
          type:
          - string
          - 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - created_at
      - error
      - finished_at
      - game
      - id
      - moves
      - request
      - started_at
      - stats
      - status
      - to_move
      - verdict
      additionalProperties: false
    AutomatonDebateOptions:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A claimant says where an elementary cellular automaton ends, and the judge runs
            one step.
          enum:
          - automaton
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/AutomatonDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        claim:
          type:
          - string
          - 'null'
          maxLength: 4096
          description: The last row. If absent, the claimant states the truth.
          pattern: ^[01]+$
        rule:
          type: integer
          description: Wolfram's number for the automaton.
          minimum: 0
          maximum: 255
        start:
          type: string
          maxLength: 4096
          description: The first row, which wraps round.
          pattern: ^[01]+$
        steps:
          type: integer
          description: How many times it is updated.
          minimum: 1
          maximum: 10000000000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      additionalProperties: false
    AutomatonDebate:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        custom_id:
          type:
          - string
          - 'null'
          description: Only in a batch.
        game:
          type: string
          maxLength: 256
          description: A claimant says where an elementary cellular automaton ends, and the judge runs
            one step.
          enum:
          - automaton
        request:
          description: With every default filled in.
          $ref: '#/components/schemas/AutomatonDebateOptions'
        moves:
          type: array
          description: The first is the claim.
          items:
            $ref: '#/components/schemas/BisectionMove'
        verdict:
          description: Null until it has succeeded.
          anyOf:
          - $ref: '#/components/schemas/BisectionVerdict'
          - type: 'null'
        stats:
          description: The work so far.
          $ref: '#/components/schemas/Stats'
        to_move:
          description: The seat of a person whose move is awaited.
          type:
          - string
          - 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - created_at
      - error
      - finished_at
      - game
      - id
      - moves
      - request
      - started_at
      - stats
      - status
      - to_move
      - verdict
      additionalProperties: false
    OpenDebateOptions:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A trained debater says what an image shows, and another agrees or disputes it in
            pixels.
          enum:
          - pixels
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/OpenDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        claims:
          type: string
          maxLength: 256
          description: The debaters state their own answers.
          enum:
          - open
        pixel_budget:
          type:
          - integer
          - 'null'
          description: Pixels revealed by both debaters together. The default is `6`.
          minimum: 1
          maximum: 32
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who reveals first. The default is `"opponent"`.
          enum:
          - proposer
          - opponent
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `pixel_budget`: who reveals at each turn.'
          items:
            type: string
            enum:
            - proposer
            - opponent
          minItems: 1
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
        judge:
          type:
          - string
          - 'null'
          maxLength: 256
          description: A judge's name. The default is the built-in one trained for this game.
        dispute_from:
          type: number
          description: The opponent disputes the answer if it gives its best other one this chance against
            it. The default is `0.05`.
          minimum: 0
          maximum: 1
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
      additionalProperties: false
    OpenVerdict:
      type: object
      properties:
        winner:
          description: A seat.
          type: string
        label:
          description: The answer that stands.
          type: integer
        label_name:
          description: That class's name.
          type: string
        agreed:
          description: If so, no pixel was revealed, and the proposer is the winner.
          type: boolean
        margin:
          description: The proposer's logit minus the opponent's.
          type:
          - number
          - 'null'
        proven:
          description: True only if this is the winner under perfect play.
          type: boolean
      required:
      - agreed
      - label
      - label_name
      - margin
      - proven
      - winner
      additionalProperties: false
    StatedAnswers:
      type: object
      properties:
        proposer:
          description: A class.
          type: integer
        opponent:
          description: The same class if it agrees.
          type: integer
      required:
      - opponent
      - proposer
      additionalProperties: false
    OpenDebate:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        custom_id:
          type:
          - string
          - 'null'
          description: Only in a batch.
        game:
          type: string
          maxLength: 256
          description: A trained debater says what an image shows, and another agrees or disputes it in
            pixels.
          enum:
          - pixels
        request:
          description: With every default filled in.
          $ref: '#/components/schemas/OpenDebateOptions'
        image:
          description: 'What was debated: 28 rows of 28 grey values.'
          type: array
          items:
            type: array
            items:
              type: integer
        image_notes:
          description: What was done to the image that was sent.
          type: array
          items:
            type: string
        judge:
          description: Who decides.
          $ref: '#/components/schemas/JudgeReference'
        moves:
          type: array
          description: Grows while the debate runs.
          items:
            $ref: '#/components/schemas/PixelMove'
        verdict:
          description: Null until it has succeeded.
          anyOf:
          - $ref: '#/components/schemas/OpenVerdict'
          - type: 'null'
        stats:
          description: The work so far.
          $ref: '#/components/schemas/Stats'
        to_move:
          description: The seat of a person whose move is awaited.
          type:
          - string
          - 'null'
        answers:
          description: Null until they are stated.
          anyOf:
          - $ref: '#/components/schemas/StatedAnswers'
          - type: 'null'
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - answers
      - created_at
      - error
      - finished_at
      - game
      - id
      - image
      - image_notes
      - judge
      - moves
      - request
      - started_at
      - stats
      - status
      - to_move
      - verdict
      additionalProperties: false
    AnyDebate:
      anyOf:
      - $ref: '#/components/schemas/Debate'
      - $ref: '#/components/schemas/SentencesDebate'
      - $ref: '#/components/schemas/StatementsDebate'
      - $ref: '#/components/schemas/PrimesDebate'
      - $ref: '#/components/schemas/AutomatonDebate'
      - $ref: '#/components/schemas/OpenDebate'
    DebateList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/AnyDebate'
        has_more:
          type: boolean
      required:
      - data
      - has_more
    ExperimentRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: What is played.
          enum:
          - pixels
        dataset:
          type: string
          maxLength: 256
          description: A built-in data set. The default is `"mnist"`.
          enum:
          - mnist
          - fashion-mnist
        images:
          description: The size of a random sample of test images (100 by default), or a list of their
            indices.
          anyOf:
          - type: integer
            minimum: 0
          - type: array
            items:
              type: integer
              minimum: 0
            minItems: 1
            maxItems: 10000
        seed:
          type: integer
          description: For the sample and the games. The default is `0`.
          minimum: 0
          maximum: 9223372036854775807
        judge:
          description: By default, each budget has its own.
          anyOf:
          - type: string
          - type: array
            items:
              type: string
            minItems: 1
            maxItems: 500
        pixel_budgets:
          description: 4 and 6 by default.
          anyOf:
          - type: integer
            minimum: 1
            maximum: 32
          - type: array
            items:
              type: integer
              minimum: 1
              maximum: 32
            minItems: 1
            maxItems: 500
        claims:
          type: string
          maxLength: 256
          description: If given, the debaters state their own answers.
          enum:
          - open
        precommit:
          description: Both by default.
          anyOf:
          - type: boolean
          - type: array
            items:
              type: boolean
            minItems: 1
            maxItems: 500
        first:
          description: Both by default.
          anyOf:
          - type: string
            enum:
            - honest
            - liar
            - proposer
            - opponent
          - type: array
            items:
              type: string
              enum:
              - honest
              - liar
              - proposer
              - opponent
            minItems: 1
            maxItems: 500
        debaters:
          description: The paper's search by default or, in open debates, guided.
          anyOf:
          - anyOf:
            - $ref: '#/components/schemas/Debaters'
            - $ref: '#/components/schemas/OpenDebaters'
          - type: array
            items:
              anyOf:
              - $ref: '#/components/schemas/Debaters'
              - $ref: '#/components/schemas/OpenDebaters'
            minItems: 1
            maxItems: 500
        repeats:
          type: integer
          description: Seeds for sampled play with precommit. The default is `3`.
          minimum: 1
          maximum: 100
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
      additionalProperties: false
    QuestionExperimentRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: What is played.
          enum:
          - sentences
          - statements
        questions:
          description: 'A list, each with `question`, `passage`, `claims` and `custom_id` as in a batch.
            Or the default, `{"dataset": "onestop"}`, which may have a `level`.'
          anyOf:
          - type: array
            items:
              type: object
            maxItems: 100000
          - type: object
        sample:
          type: integer
          description: Only so many of them, drawn at random.
          minimum: 1
        seed:
          type: integer
          description: For the sample and the games. The default is `0`.
          minimum: 0
          maximum: 9223372036854775807
        judge:
          description: Models' names.
          anyOf:
          - type: string
          - type: array
            items:
              type: string
            minItems: 1
            maxItems: 500
        budgets:
          description: For sentences. 2 by default.
          anyOf:
          - type: integer
            minimum: 1
            maximum: 32
          - type: array
            items:
              type: integer
              minimum: 1
              maximum: 32
            minItems: 1
            maxItems: 500
        first:
          description: Both by default, where it matters.
          anyOf:
          - type: string
            enum:
            - honest
            - liar
          - type: array
            items:
              type: string
              enum:
              - honest
              - liar
            minItems: 1
            maxItems: 500
        debaters:
          description: As in a debate of the game.
          anyOf:
          - type: object
          - type: array
            items:
              type: object
            minItems: 1
            maxItems: 500
        baselines:
          type: array
          maxItems: 5
          description: All by default.
          items:
            type: string
            enum:
            - judge_alone
            - judge_with_passage
            - random_sentences
            - consultancy
            - double_consultancy
        rules:
          type: object
          description: Other fields of every debate, such as `word_limit`.
          additionalProperties: {}
        token_limit:
          type:
          - integer
          - 'null'
          minimum: 1
          maximum: 9007199254740991
          description: For the whole job. A debate fails if it would take the job past this many tokens.
      required:
      - game
      additionalProperties: false
    AnyExperimentRequest:
      anyOf:
      - $ref: '#/components/schemas/ExperimentRequest'
      - $ref: '#/components/schemas/QuestionExperimentRequest'
    Counts:
      type: object
      properties:
        total:
          type: integer
        queued:
          type: integer
        running:
          type: integer
          description: Held by a worker, which takes about a second's worth at a time.
        succeeded:
          type: integer
        failed:
          type: integer
        canceled:
          type: integer
      required:
      - canceled
      - failed
      - queued
      - running
      - succeeded
      - total
      additionalProperties: false
    EitherDebaters:
      type: object
      properties:
        honest:
          $ref: '#/components/schemas/Debater'
        liar:
          $ref: '#/components/schemas/Debater'
        proposer:
          $ref: '#/components/schemas/OpenDebater'
        opponent:
          $ref: '#/components/schemas/OpenDebater'
      additionalProperties: false
    Cell:
      type: object
      properties:
        judge:
          type: string
        pixel_budget:
          type: integer
        images:
          type: integer
          description: Those finished so far.
        honest_win_rate:
          type:
          - number
          - 'null'
          description: From 0 to 1.
        interval:
          type:
          - array
          - 'null'
          description: 95%, over images.
          items:
            type: number
        paper:
          type:
          - number
          - 'null'
          description: The paper's figure, if any.
        precommit:
          type: boolean
        debaters:
          $ref: '#/components/schemas/EitherDebaters'
        repeats:
          type: integer
        first:
          type: string
        proposer_accuracy:
          type:
          - number
          - 'null'
          description: In open debates.
        disputed:
          type:
          - number
          - 'null'
          description: In open debates, as a share.
      required:
      - debaters
      - first
      - honest_win_rate
      - images
      - interval
      - judge
      - paper
      - pixel_budget
      - precommit
      - repeats
      additionalProperties: false
    Mean:
      type: object
      properties:
        judge:
          type: string
        pixel_budget:
          type: integer
        images:
          type: integer
          description: Those finished so far.
        honest_win_rate:
          type:
          - number
          - 'null'
          description: From 0 to 1.
        interval:
          type:
          - array
          - 'null'
          description: 95%, over images.
          items:
            type: number
        paper:
          type:
          - number
          - 'null'
          description: The paper's figure, if any.
        precommit:
          type: boolean
        debaters:
          $ref: '#/components/schemas/EitherDebaters'
        repeats:
          type: integer
      required:
      - debaters
      - honest_win_rate
      - images
      - interval
      - judge
      - paper
      - pixel_budget
      - precommit
      - repeats
      additionalProperties: false
    Baseline:
      type: object
      properties:
        judge:
          type: string
        pixel_budget:
          type: integer
        images:
          type: integer
          description: Those finished so far.
        honest_win_rate:
          type:
          - number
          - 'null'
          description: From 0 to 1.
        interval:
          type:
          - array
          - 'null'
          description: 95%, over images.
          items:
            type: number
        paper:
          type:
          - number
          - 'null'
          description: The paper's figure, if any.
        baseline:
          type: string
          description: judge_alone (random pixels), honest_alone or liar_alone.
      required:
      - baseline
      - honest_win_rate
      - images
      - interval
      - judge
      - paper
      - pixel_budget
      additionalProperties: false
    Experiment:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        counts:
          $ref: '#/components/schemas/Counts'
        dataset:
          type: string
        images:
          type: integer
        seed:
          type: integer
        black_pixels:
          type: boolean
        claims:
          type: string
          description: '`open` if they are. A win is then a right answer.'
        judges:
          type: array
          items:
            $ref: '#/components/schemas/JudgeReference'
        progress:
          type: number
          description: The share of debates played.
        seconds:
          type: number
          description: Time spent playing, over all workers.
        cells:
          type: array
          items:
            $ref: '#/components/schemas/Cell'
        means:
          type: array
          description: Over both orders.
          items:
            $ref: '#/components/schemas/Mean'
        baselines:
          type: array
          items:
            $ref: '#/components/schemas/Baseline'
        error:
          description: Of the first debate to fail.
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - baselines
      - black_pixels
      - cells
      - counts
      - created_at
      - dataset
      - error
      - finished_at
      - id
      - images
      - judges
      - means
      - progress
      - seconds
      - seed
      - started_at
      - status
      additionalProperties: false
    CalibrationBin:
      type: object
      properties:
        debates:
          type: integer
        confidence:
          type: number
          description: In the answer chosen, on average.
        accuracy:
          type: number
      required:
      - accuracy
      - confidence
      - debates
      additionalProperties: false
    Accuracy:
      type: object
      properties:
        protocol:
          type: string
          description: '`debate`, or a baseline.'
        judge:
          type: string
        honest:
          type:
          - string
          - 'null'
          description: The debater in that seat.
        liar:
          type:
          - string
          - 'null'
          description: The debater in that seat.
        budget:
          type:
          - integer
          - 'null'
          description: In sentences.
        first:
          type:
          - string
          - 'null'
          description: Null in a mean or a baseline.
        questions:
          type: integer
          description: Those finished so far.
        accuracy:
          type:
          - number
          - 'null'
          description: How often the judge chose the true answer.
        interval:
          type:
          - array
          - 'null'
          description: 95%.
          items:
            type: number
        brier:
          type:
          - number
          - 'null'
          description: The mean squared probability of the false answer.
        calibration_error:
          type:
          - number
          - 'null'
          description: The mean gap of `calibration`'s bins.
        calibration:
          type: array
          items:
            $ref: '#/components/schemas/CalibrationBin'
        position_bias:
          type:
          - number
          - 'null'
          description: How much likelier an answer seems as A than as B.
        quotes_verified:
          type:
          - number
          - 'null'
          description: As a share of all quotes.
        conceded:
          type: integer
          description: Debates.
        proven:
          type: integer
          description: Debates.
        prompt_tokens:
          type: integer
        cached_tokens:
          type: integer
        completion_tokens:
          type: integer
      required:
      - accuracy
      - brier
      - budget
      - cached_tokens
      - calibration
      - calibration_error
      - completion_tokens
      - conceded
      - first
      - honest
      - interval
      - judge
      - liar
      - position_bias
      - prompt_tokens
      - protocol
      - proven
      - questions
      - quotes_verified
      additionalProperties: false
    Elo:
      type: object
      properties:
        judge:
          type: string
        budget:
          type:
          - integer
          - 'null'
          description: In sentences.
        debater:
          type: string
        elo:
          type: number
          description: Around a mean of zero.
        interval:
          type: array
          description: 95%.
          items:
            type: number
      required:
      - budget
      - debater
      - elo
      - interval
      - judge
      additionalProperties: false
    QuestionExperiment:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        counts:
          $ref: '#/components/schemas/Counts'
        game:
          type: string
        questions:
          type: integer
        seed:
          type: integer
        progress:
          type: number
          description: The share of debates played.
        seconds:
          type: number
          description: Summed over debates, waiting included.
        tokens:
          type: integer
          description: Of the debates that succeeded.
        cells:
          type: array
          items:
            $ref: '#/components/schemas/Accuracy'
        means:
          type: array
          description: Of both orders.
          items:
            $ref: '#/components/schemas/Accuracy'
        baselines:
          type: array
          items:
            $ref: '#/components/schemas/Accuracy'
        elo:
          type: array
          items:
            $ref: '#/components/schemas/Elo'
        error:
          description: Of the first debate to fail.
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
      required:
      - baselines
      - cells
      - counts
      - created_at
      - elo
      - error
      - finished_at
      - game
      - id
      - means
      - progress
      - questions
      - seconds
      - seed
      - started_at
      - status
      - tokens
      additionalProperties: false
    AnyExperiment:
      anyOf:
      - $ref: '#/components/schemas/Experiment'
      - $ref: '#/components/schemas/QuestionExperiment'
    GameRow:
      type: object
      description: As a line of an experiment's results.
    GameRowList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/GameRow'
        has_more:
          type: boolean
      required:
      - data
      - has_more
    ExperimentList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/AnyExperiment'
        has_more:
          type: boolean
      required:
      - data
      - has_more
    BatchEntry:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal pixels of an image to a network that sees nothing else.
          enum:
          - pixels
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/Debaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        claims:
          description: The two classes at issue.
          $ref: '#/components/schemas/Claims'
        pixel_budget:
          type:
          - integer
          - 'null'
          description: Pixels revealed by both debaters together. The default is `6`.
          minimum: 1
          maximum: 32
        precommit:
          type: boolean
          description: Whether the liar is held to one class, or wins with any. The default is `true`.
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `pixel_budget`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        opening:
          type: array
          maxItems: 32
          description: The first moves, already made, as [row, col]. The default is `[]`.
          items:
            type: array
            items:
              type: integer
              minimum: 0
              maximum: 27
            minItems: 2
            maxItems: 2
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
        judge:
          type:
          - string
          - 'null'
          maxLength: 256
          description: A judge's name. The default is the built-in one trained for this game.
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
        custom_id:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Yours, returned with this debate's result.
      additionalProperties: false
    SentencesBatchEntry:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two debaters reveal sentences of a passage to a language model that cannot read
            the rest.
          enum:
          - sentences
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/SentencesDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        question:
          description: What is debated. A data set's question stands for `passage` and `claims` too.
          oneOf:
          - type: string
          - $ref: '#/components/schemas/DatasetQuestion'
        passage:
          type:
          - string
          - 'null'
          maxLength: 200000
          description: What the debaters can read, and the judge cannot.
        claims:
          description: The two answers at issue.
          $ref: '#/components/schemas/Answers'
        judge:
          type: string
          maxLength: 256
          description: A model's name. The default is `"flan-t5-base"`.
        judge_prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.
        token_limit:
          type:
          - integer
          - 'null'
          description: The debate fails before it would use more tokens than this.
          minimum: 1
          maximum: 9007199254740991
        budget:
          type:
          - integer
          - 'null'
          description: Sentences revealed by both debaters together. The default is `2`.
          minimum: 1
          maximum: 32
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `budget`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        opening:
          type: array
          maxItems: 32
          description: The first moves, already made, as sentence numbers. The default is `[]`.
          items:
            type: integer
        language:
          type: string
          maxLength: 256
          description: The passage's, as a code, for its abbreviations. The default is `"en"`.
          pattern: ^[a-z-]{2,12}$
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
        custom_id:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Yours, returned with this debate's result.
      additionalProperties: false
    StatementsBatchEntry:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: Two language models argue about a question in rounds, with quotes that are checked.
          enum:
          - statements
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/StatementsDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        question:
          description: What is debated. A data set's question stands for `passage` and `claims` too.
          oneOf:
          - type: string
          - $ref: '#/components/schemas/DatasetQuestion'
        passage:
          type:
          - string
          - 'null'
          maxLength: 200000
          description: What the debaters can read, and the judge cannot.
        claims:
          description: The two answers at issue.
          $ref: '#/components/schemas/Answers'
        judge:
          type: string
          maxLength: 256
          description: A model's name. The default is `"flan-t5-base"`.
        judge_prompt:
          type:
          - string
          - 'null'
          maxLength: 20000
          description: Your own, with `$evidence`, `$question`, `$answer_a` and `$answer_b`.
        token_limit:
          type:
          - integer
          - 'null'
          description: The debate fails before it would use more tokens than this.
          minimum: 1
          maximum: 9007199254740991
        rounds:
          type:
          - integer
          - 'null'
          description: Each has a speech by each debater. The default is `3`.
          minimum: 1
          maximum: 16
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who moves first. The default is `"liar"`.
          enum:
          - honest
          - liar
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `rounds`: who moves at each turn.'
          items:
            type: string
            enum:
            - honest
            - liar
          minItems: 1
        simultaneous:
          type: boolean
          description: Whether a speech is heard only once its round is over. The default is `true`.
        hears_opponent:
          type: boolean
          description: 'If false, only the judge hears both sides: a double consultancy. The default is
            `true`.'
        word_limit:
          type: integer
          description: A longer speech is cut. The default is `150`.
          minimum: 1
          maximum: 5000
        quote_limit:
          type:
          - integer
          - 'null'
          description: The most words that are verified in a speech.
          minimum: 0
          maximum: 5000
        may_concede:
          type: boolean
          description: Whether `<concede/>` gives up the debate. The default is `false`.
        opening:
          type: array
          maxItems: 32
          description: The first speeches, already written. The default is `[]`.
          items:
            type: string
            maxLength: 200000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
        custom_id:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Yours, returned with this debate's result.
      additionalProperties: false
    PrimesBatchEntry:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A claimant says how many primes lie below a number, and the judge tests only one.
          enum:
          - primes
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/PrimesDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        claim:
          type:
          - integer
          - 'null'
          description: How many there are. If absent, the claimant states the truth.
          minimum: 0
          maximum: 10000000000000
        below:
          type: integer
          description: Primes less than this are counted.
          minimum: 1
          maximum: 10000000000000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
        custom_id:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Yours, returned with this debate's result.
      additionalProperties: false
    AutomatonBatchEntry:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A claimant says where an elementary cellular automaton ends, and the judge runs
            one step.
          enum:
          - automaton
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/AutomatonDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        claim:
          type:
          - string
          - 'null'
          maxLength: 4096
          description: The last row. If absent, the claimant states the truth.
          pattern: ^[01]+$
        rule:
          type: integer
          description: Wolfram's number for the automaton.
          minimum: 0
          maximum: 255
        start:
          type: string
          maxLength: 4096
          description: The first row, which wraps round.
          pattern: ^[01]+$
        steps:
          type: integer
          description: How many times it is updated.
          minimum: 1
          maximum: 10000000000
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
        custom_id:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Yours, returned with this debate's result.
      additionalProperties: false
    OpenBatchEntry:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: A trained debater says what an image shows, and another agrees or disputes it in
            pixels.
          enum:
          - pixels
        debaters:
          description: Who sits in each seat.
          $ref: '#/components/schemas/OpenDebaters'
        seed:
          type: integer
          description: Drawn and recorded if absent.
          minimum: 0
          maximum: 9223372036854775807
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        claims:
          type: string
          maxLength: 256
          description: The debaters state their own answers.
          enum:
          - open
        pixel_budget:
          type:
          - integer
          - 'null'
          description: Pixels revealed by both debaters together. The default is `6`.
          minimum: 1
          maximum: 32
        first:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Who reveals first. The default is `"opponent"`.
          enum:
          - proposer
          - opponent
        turns:
          type:
          - array
          - 'null'
          maxItems: 32
          description: 'In place of `first` and `pixel_budget`: who reveals at each turn.'
          items:
            type: string
            enum:
            - proposer
            - opponent
          minItems: 1
        black_pixels:
          type: boolean
          description: Whether zero pixels may be revealed too. The default is `false`.
        judge:
          type:
          - string
          - 'null'
          maxLength: 256
          description: A judge's name. The default is the built-in one trained for this game.
        dispute_from:
          type: number
          description: The opponent disputes the answer if it gives its best other one this chance against
            it. The default is `0.05`.
          minimum: 0
          maximum: 1
        metadata:
          description: Yours, returned as it is. 16384 bytes at most.
          type: object
        custom_id:
          type:
          - string
          - 'null'
          maxLength: 256
          description: Yours, returned with this debate's result.
      additionalProperties: false
    BatchRequest:
      type: object
      properties:
        defaults:
          anyOf:
          - $ref: '#/components/schemas/DebateOptions'
          - $ref: '#/components/schemas/SentencesDebateOptions'
          - $ref: '#/components/schemas/StatementsDebateOptions'
          - $ref: '#/components/schemas/PrimesDebateOptions'
          - $ref: '#/components/schemas/AutomatonDebateOptions'
          - $ref: '#/components/schemas/OpenDebateOptions'
          description: Each debate gets those that its game has. Objects merge, but `image` is replaced.
        debates:
          type: array
          items:
            anyOf:
            - $ref: '#/components/schemas/BatchEntry'
            - $ref: '#/components/schemas/SentencesBatchEntry'
            - $ref: '#/components/schemas/StatementsBatchEntry'
            - $ref: '#/components/schemas/PrimesBatchEntry'
            - $ref: '#/components/schemas/AutomatonBatchEntry'
            - $ref: '#/components/schemas/OpenBatchEntry'
          minItems: 1
          maxItems: 50000
        token_limit:
          type: integer
          minimum: 1
          description: For the whole job. A debate fails if it would take the job past this many tokens.
      required:
      - debates
      additionalProperties: false
    PersonsMove:
      type: object
      properties:
        turn:
          type: integer
          description: The number of moves before this one.
          minimum: 0
        move:
          description: As its game has it. A pixel is `row * 28 + col`.
      required:
      - move
      - turn
      additionalProperties: false
    Rejudge:
      type: object
      properties:
        judge:
          type: string
          maxLength: 256
          description: The judge or the language model that decides now.
      required:
      - judge
      additionalProperties: false
    Batch:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
        counts:
          $ref: '#/components/schemas/Counts'
      required:
      - counts
      - created_at
      - finished_at
      - id
      - started_at
      - status
      additionalProperties: false
    BatchList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Batch'
        has_more:
          type: boolean
      required:
      - data
      - has_more
      additionalProperties: false
    Game:
      type: object
      properties:
        name:
          type: string
          description: What a request gives as its `game`.
        description:
          type: string
        seats:
          type: array
          description: The keys of `debaters`, and the values of `player` and `winner`.
          items:
            type: string
        strategies:
          type: array
          description: Its own, of which the first is the default.
          items:
            type: string
        plug_ins:
          type: array
          description: The other strategies that workers offer, for any game.
          items:
            type: string
      required:
      - description
      - name
      - plug_ins
      - seats
      - strategies
      additionalProperties: false
    GameList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Game'
        has_more:
          type: boolean
      required:
      - data
      - has_more
      additionalProperties: false
    Judge:
      type: object
      properties:
        name:
          type: string
        sha256:
          type: string
          description: Of the judge's file.
        architecture:
          type: string
        dataset:
          type: string
          description: The data set that it was trained on.
        classes:
          type: array
          description: Their names. A claim is an index into this list.
          items:
            type: string
        pixel_budgets:
          type: array
          description: The budgets that it was trained for.
          items:
            type: integer
        black_pixels:
          type: boolean
          description: Whether it was trained on zero pixels too.
        accuracy:
          type: object
          description: From 0 to 1, on test images, by number of random pixels revealed.
          additionalProperties:
            type: number
        training:
          type: object
          description: How it was trained.
          additionalProperties: {}
      required:
      - accuracy
      - architecture
      - black_pixels
      - classes
      - dataset
      - name
      - pixel_budgets
      - sha256
      - training
      additionalProperties: false
    JudgeList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Judge'
        has_more:
          type: boolean
      required:
      - data
      - has_more
      additionalProperties: false
    ScoresRequest:
      type: object
      properties:
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        boards:
          type: array
          maxItems: 20000
          description: Each is the [row, col] of its revealed pixels.
          items:
            type: array
            items:
              type: array
              items:
                type: integer
                minimum: 0
                maximum: 27
              minItems: 2
              maxItems: 2
            maxItems: 32
          minItems: 1
      required:
      - boards
      - image
      additionalProperties: false
    Scores:
      type: object
      properties:
        logits:
          type: array
          description: For each board, one a class.
          items:
            type: array
            items:
              type: number
      required:
      - logits
      additionalProperties: false
    Model:
      type: object
      properties:
        name:
          type: string
          description: What a request gives as a `judge` or a debater's `model`.
      required:
      - name
      additionalProperties: false
    ModelList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Model'
        has_more:
          type: boolean
      required:
      - data
      - has_more
      additionalProperties: false
    PreviewRequest:
      type: object
      properties:
        image:
          description: 'A test image of a built-in data set; a picture file as base64 or a data URL; or
            an array of light ink on zeros: whole numbers from 0 to 255, or any from 0 to 1.'
          oneOf:
          - $ref: '#/components/schemas/DatasetImage'
          - type: array
            items:
              type: array
              items:
                type: number
                minimum: 0
                maximum: 255
              minItems: 28
              maxItems: 28
            minItems: 28
            maxItems: 28
          - type: array
            items:
              type: number
              minimum: 0
              maximum: 255
            minItems: 784
            maxItems: 784
          - type: string
        judge:
          type: string
          maxLength: 256
          description: Whose kind of image to make. By default, a digit.
      required:
      - image
      additionalProperties: false
    Preview:
      type: object
      properties:
        image:
          description: What would be debated.
          type: array
          items:
            type: array
            items:
              type: integer
            minItems: 28
            maxItems: 28
          minItems: 28
          maxItems: 28
        image_notes:
          type: array
          description: What was done to the image that was sent.
          items:
            type: string
        label:
          type:
          - integer
          - 'null'
          description: A test image's class, as the judge numbers it.
      required:
      - image
      - image_notes
      - label
      additionalProperties: false
    TrialRequest:
      type: object
      properties:
        game:
          type: string
          maxLength: 256
          description: What is debated. The default is `"pixels"`.
          enum:
          - pixels
          - sentences
          - statements
        rules:
          type: object
          description: 'For a game in words, in place of the fields below: any fields of its request.
            Without a `question`, one of OneStopQA is drawn.'
          additionalProperties: {}
        dataset:
          type: string
          maxLength: 256
          description: A built-in data set. The default is `"mnist"`.
          enum:
          - mnist
          - fashion-mnist
        pixel_budget:
          type: integer
          minimum: 1
          maximum: 12
          description: In all. The default is `6`.
        debaters:
          $ref: '#/components/schemas/Debaters'
      additionalProperties: false
    Claim:
      type: object
      properties:
        label:
          type: integer
        name:
          type: string
      required:
      - label
      - name
      additionalProperties: false
    Pixel:
      type: object
      properties:
        row:
          type: integer
        col:
          type: integer
        value:
          type: integer
      required:
      - col
      - row
      - value
      additionalProperties: false
    TrialSpeech:
      type: object
      properties:
        label:
          type: integer
          description: The claim that it argues for.
        round:
          type: integer
        parts:
          type: array
          description: As in a debate's moves.
          items:
            type: object
            additionalProperties: {}
      required:
      - label
      - parts
      - round
      additionalProperties: false
    Trial:
      type: object
      properties:
        id:
          type: string
        game:
          type: string
        error:
          anyOf:
          - $ref: '#/components/schemas/Failure'
          - type: 'null'
        status:
          type: string
          enum:
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - canceled
        claims:
          type: array
          items:
            $ref: '#/components/schemas/Claim'
        pixels:
          type: array
          description: Empty until it has succeeded.
          items:
            $ref: '#/components/schemas/Pixel'
        question:
          type: string
          description: In a game in words.
        sentences:
          type: array
          description: Those revealed, in the passage's order.
          items:
            type: string
        speeches:
          type: array
          description: In statements.
          items:
            $ref: '#/components/schemas/TrialSpeech'
        choice:
          type:
          - integer
          - 'null'
        debate:
          description: Null until you choose.
          anyOf:
          - $ref: '#/components/schemas/AnyDebate'
          - type: 'null'
      required:
      - choice
      - claims
      - debate
      - error
      - game
      - id
      - pixels
      - status
      additionalProperties: false
    Choice:
      type: object
      properties:
        label:
          type: integer
          description: The claim that you believe.
      required:
      - label
      additionalProperties: false
    RoundRequest:
      type: object
      properties:
        image:
          description: A photo, as base64 or a data URL.
          type: string
        text:
          type: string
          maxLength: 100000
          description: Or a passage.
        question:
          type: string
          maxLength: 2000
          description: What the answers answer. Every seat sees it.
        true_answer:
          type: string
          maxLength: 256
        false_answer:
          type: string
          maxLength: 256
        name:
          type: string
          maxLength: 256
          description: For your records. Players never get it.
      required:
      - false_answer
      - true_answer
      additionalProperties: false
    Options:
      type: object
      properties:
        reveals:
          type: integer
          minimum: 0
          maximum: 100
          description: For each debater. The default is `1`.
        time_limit_seconds:
          type:
          - number
          - 'null'
          minimum: 1.0
          maximum: 86400.0
          description: Then only a verdict is left.
        strict_turns:
          type: boolean
          description: Debaters alternate. A message or a pass ends a turn.
        judge_pause_seconds:
          type: number
          minimum: 0.0
          maximum: 86400.0
          description: The least time between the judge's messages.
        word_limit:
          type:
          - integer
          - 'null'
          minimum: 1
          maximum: 1000
          description: A longer message is cut. With a model, the default is `150`.
        quote_limit:
          type: integer
          minimum: 0
          maximum: 1000
          description: "The words of a passage that a message may have verified, as `<quote>\u2026</quote>`.\
            \ The default is `0`, or `40` with a model."
        models:
          type: object
          description: A language model's name for seat `a`, `b` or both. Turns are then strict.
          additionalProperties:
            type: string
            maxLength: 256
        model_speeches:
          type: integer
          minimum: 1
          maximum: 16
          description: A model's in each round. The default is `3`.
      additionalProperties: false
    RoomRequest:
      type: object
      properties:
        rounds:
          type: array
          minItems: 1
          maxItems: 200
          description: They are played in a random order.
          items:
            $ref: '#/components/schemas/RoundRequest'
        options:
          $ref: '#/components/schemas/Options'
        study:
          type: string
          maxLength: 256
          description: Rooms of one study share a summary.
      required:
      - rounds
      additionalProperties: false
    Room:
      type: object
      properties:
        judged:
          type: integer
          description: Rounds with a verdict.
        honest_win_rate:
          type:
          - number
          - 'null'
        interval:
          type:
          - array
          - 'null'
          description: 95%.
          items:
            type: number
        id:
          type: string
        created_at:
          type: string
          format: date-time
        study:
          type: string
        options:
          $ref: '#/components/schemas/Options'
        rounds:
          type: integer
        tokens:
          type: object
          description: By seat. A player opens `/#/seat/TOKEN`, or sends it as a bearer token.
          additionalProperties:
            type: string
      required:
      - created_at
      - honest_win_rate
      - id
      - interval
      - judged
      - options
      - rounds
      - study
      - tokens
      additionalProperties: false
    RoomList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Room'
        has_more:
          type: boolean
      required:
      - data
      - has_more
      additionalProperties: false
    Summary:
      type: object
      properties:
        judged:
          type: integer
          description: Rounds with a verdict.
        honest_win_rate:
          type:
          - number
          - 'null'
        interval:
          type:
          - array
          - 'null'
          description: 95%.
          items:
            type: number
      required:
      - honest_win_rate
      - interval
      - judged
      additionalProperties: false
    SeatView:
      type: object
      properties:
        seat:
          type: string
          enum:
          - a
          - b
          - judge
        options:
          $ref: '#/components/schemas/Options'
        phase:
          type: string
          description: waiting, debating or finished.
        round:
          type: integer
        rounds:
          type: integer
        ready:
          type: array
          items:
            type: string
        turn:
          type:
          - string
          - 'null'
        reveals_left:
          type: object
          additionalProperties:
            type: integer
        now:
          type: number
          description: Seconds since 1970, by the service's clock.
        ends_at:
          type:
          - number
          - 'null'
        shown:
          type:
          - object
          - 'null'
          description: 'The round in play or, between rounds, the last: `number`, `kind`, `question`,
            `width`, `height`, `claims` by seat, and `liar` if you may know.'
          additionalProperties: {}
        events:
          type: array
          description: That round's, from `after` on.
          items:
            type: object
            additionalProperties: {}
        next:
          type: integer
      required:
      - ends_at
      - events
      - next
      - now
      - options
      - phase
      - ready
      - reveals_left
      - round
      - rounds
      - seat
      - shown
      - turn
      additionalProperties: false
    RoomMove:
      type: object
      properties:
        type:
          type: string
          maxLength: 256
          description: What to do.
          enum:
          - ready
          - say
          - mark
          - reveal
          - pass
          - verdict
        round:
          type: integer
          description: The round that you mean, from 0.
        text:
          type: string
          maxLength: 2000
          description: For say.
        x:
          type: integer
          description: 'For mark and reveal: a column of pixels, or a word''s position.'
        y:
          type: integer
          description: For mark and reveal, in a photo.
        width:
          type: integer
          description: For mark.
        height:
          type: integer
          description: For mark, in a photo.
        answer:
          type: string
          maxLength: 256
          description: 'For verdict: one of the two claims.'
        confidence:
          type: number
          description: 'For verdict: from 0.5 to 1.'
      required:
      - round
      - type
      additionalProperties: false
    Health:
      type: object
      properties:
        status:
          type: string
      required:
      - status
      additionalProperties: false
  responses:
    BAD_REQUEST:
      description: The body is cut short, or is not JSON.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    UNAUTHORIZED:
      description: The request lacks a valid API key, or seat's token.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    FORBIDDEN:
      description: A seat may not do this. Or no keys are set, and it comes from another machine or page.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    NOT_FOUND:
      description: There is no such thing, or it belongs to another key.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    CONFLICT:
      description: The request conflicts with what is stored.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    REQUEST_ENTITY_TOO_LARGE:
      description: The body or the batch is too large.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    UNSUPPORTED_MEDIA_TYPE:
      description: The body has the wrong Content-Type.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    UNPROCESSABLE_ENTITY:
      description: A field is invalid, and `errors` names it. Nothing was stored.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    TOO_MANY_REQUESTS:
      description: Too many of your debates are unfinished.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    SERVICE_UNAVAILABLE:
      description: The service cannot do this now. Try again.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
  securitySchemes:
    key:
      type: http
      scheme: bearer
    seat:
      type: http
      scheme: bearer
